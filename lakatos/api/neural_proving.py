from lakatos.generators.neural.advice import advised as advised
from lakatos.generators.neural.advice import model_author as model_author
