from lakatos.cli.main import main

main()
