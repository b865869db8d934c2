from lakatos.generators.checking import settled as settled
