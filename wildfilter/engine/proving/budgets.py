"""How many steps the prover may take, by what depends on its answer."""

#: One question whose answer only polishes a result that is right without it.
QUICK = 50_000
#: One question that looks for an example, or for a reason to warn.
EXAMPLE = 200_000
#: The check that a translation, read back, equals its source.
TRANSLATION = 1_500_000
#: All the questions behind one report, such as that of `tidy`.
SEARCH = 2_000_000
#: One question whose answer the user asked for, as in `diff` and `add`.
PROOF = 5_000_000
#: All the questions of one run of `lint`.
LINT = 8_000_000
