% A small library: each theorem may use whatever stands before it. Try: lakatos prove examples/sets.p
fof(subset, definition, ![A,B]: (subset(A,B) <=> ![X]: (in(X,A) => in(X,B)))).
fof(extensionality, axiom, ![A,B]: ((subset(A,B) & subset(B,A)) => A = B)).
fof(empty, definition, ![X]: ~in(X,empty)).
fof(union, definition, ![A,B,X]: (in(X,union(A,B)) <=> (in(X,A) | in(X,B)))).
fof(meet, definition, ![A,B,X]: (in(X,meet(A,B)) <=> (in(X,A) & in(X,B)))).

fof(subset_reflexive, theorem, ![A]: subset(A,A)).
fof(subset_transitive, theorem, ![A,B,C]: ((subset(A,B) & subset(B,C)) => subset(A,C))).
fof(empty_is_least, theorem, ![A]: subset(empty,A)).
fof(union_is_above, theorem, ![A,B]: (subset(A,union(A,B)) & subset(B,union(A,B)))).
fof(union_is_least, theorem, ![A,B,C]: ((subset(A,C) & subset(B,C)) => subset(union(A,B),C))).
fof(meet_is_below, theorem, ![A,B]: (subset(meet(A,B),A) & subset(meet(A,B),B))).
fof(meet_is_greatest, theorem, ![A,B,C]: ((subset(C,A) & subset(C,B)) => subset(C,meet(A,B)))).
fof(union_commutes, theorem, ![A,B]: union(A,B) = union(B,A)).
fof(meet_commutes, theorem, ![A,B]: meet(A,B) = meet(B,A)).
fof(absorption, theorem, ![A,B]: union(A,meet(A,B)) = A).
fof(sets_are_comparable, conjecture, ![A,B]: (subset(A,B) | subset(B,A))).
