"""Word lists that the features consult."""

CONNECTIVES = frozenset(
    """after afterwards although as because before during eventually following hence however if initially lately
    later meanwhile nevertheless once otherwise previously recently since so then therefore thus until when
    while""".split()
)
COMPOUND_PREPOSITIONS = frozenset(["ahead of", "because of", "due to", "prior to"])
TIME_ADVERBS = frozenset(
    """afterward afterwards again ago already always before beforehand currently earlier ever eventually finally
    first formerly immediately initially just last later long meanwhile never next now often once originally
    previously recently since soon still subsequently then thereafter yet""".split()
)
TIME_ADJECTIVES = frozenset(
    """continuing current earlier early expected first former future last late later latest new next past pending
    planned possible potential previous prior proposed recent subsequent upcoming""".split()
)

# Verbs by what they imply for the time of the clause that they govern.
_VERB_KINDS = {
    "report": """acknowledge add admit announce argue ask claim comment complain conclude confirm contend declare deny
        describe disclose explain indicate insist note quote recall reply report reveal say speak state stress suggest
        tell testify warn write accord""",
    "believe": "assume believe doubt feel know realize remember suspect think understand",
    "foresee": """agree aim anticipate attempt call decide demand expect fear forecast hope intend need offer order
        plan pledge predict prepare promise propose recommend request require schedule seek threaten try urge vow
        want wish""",
    "perceive": "discover find hear learn notice observe see show watch",
    "begin": "begin launch open resume start",
    "continue": "continue keep remain stay",
    "end": "cease complete end finish halt stop",
    "cause": "allow bring cause enable force help lead let make prompt result spark trigger",
    "prevent": "avoid block decline fail prevent refuse reject",
    "blame": "accuse arrest blame charge condemn convict criticize praise sentence sue",
    "state": "be belong have hold include live own seem",
}
VERB_KINDS = {verb: kind for kind, verbs in _VERB_KINDS.items() for verb in verbs.split()}
