% Two questions about groups. Try: lakatos check examples/group_questions.p
include('groups.p').

fof(exponent_two_commutes, conjecture, (![X]: mult(X,X) = e) => (![X,Y]: mult(X,Y) = mult(Y,X))).
fof(every_group_commutes, conjecture, ![X,Y]: mult(X,Y) = mult(Y,X)).
