"""The rules that a certificate may use. Each adds true formulas to a context, or finds it contradictory."""
