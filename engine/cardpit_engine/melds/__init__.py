"""The exact meld solver.

`solver` answers questions about a hand, under the rules that a `style` describes. It runs the
`search` from each of the `starts`, and `cores` gives the search its candidate melds.
"""
