"""The oracle: inequalities f < g from descent on a sign loss."""
