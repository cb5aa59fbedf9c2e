"""Kinds of word that help the event tagger with words it has seldom seen. Training learns what each kind is worth.

Each list holds lemmas. After a change here, raise `event_features.VERSION` and train the tagger again.
"""

_NOUNS = {
    "happening": """
        abdication abduction accident accession acquisition acquittal admission adoption advance aftershock ambush
        amputation annexation announcement anniversary apology appeal appearance appointment approval arraignment
        arrest arrival ascent assassination assault attack attempt auction audit audition autopsy avalanche ban
        bankruptcy banquet baptism battle betrayal biopsy birth blackout blast blaze blizzard blockade bombardment
        bombing boom boycott breach breakdown breakout breakthrough breakup briefing burglary burial buyout bypass
        campaign cancellation capture carnage catastrophe ceasefire celebration ceremony checkup chemotherapy clash
        cleanup closure collapse collision colonoscopy combat commemoration competition completion concert conference
        confession confirmation conflict confrontation conquest consultation contest conversation conversion
        conviction coronation coup crackdown crash creation crisis crusade cut cyclone deal death debate debut
        decision declaration decline decrease default defeat defection delay delivery demolition demonstration
        departure deployment deportation derailment descent destruction detention deterioration diagnosis dialysis
        disappearance disaster discharge discovery discussion dismissal dispute disruption dissolution divorce
        downturn drill drop drought earthquake eclipse election emigration encounter endoscopy epidemic episode
        eruption escalation escape evacuation evaluation eviction exam examination excavation execution exercise
        exhibition exile exodus expansion expedition experiment explosion expulsion extradition failure fall famine
        festival fight fighting fire flight flood flooding funeral gain gathering genocide graduation growth harvest
        hearing hijacking hospitalisation hospitalization hunt hurricane improvement inauguration incident increase
        incursion indictment infarction infusion injection inquest inquiry inspection installation insurrection
        interrogation interruption intervention interview intubation invasion invention investigation journey jump
        kidnapping killing landing landslide launch layoff leak lecture liberation lockdown loss malfunction manhunt
        march marriage massacre match meeting meltdown merger migration miscarriage mission move murder mutiny
        negotiation nomination occupation offensive onset opening operation ouster outage outbreak overdose overhaul
        overthrow pandemic parade performance persecution pilgrimage plague plunge pregnancy premiere probe procedure
        procession promotion prosecution protest publication purchase purge quake race radiotherapy raid rally rampage
        rape ratification rebellion rebound recall recession reconstruction recovery recurrence referendum reform
        refusal rehearsal reign rejection relapse release relocation removal renovation repair rescue resection
        resignation restart restoration restructuring resuscitation retirement retreat return reunion review revolt
        revolution riot rise robbery rollback rollout ruling rupture sale scan scandal search secession seizure
        session settlement shooting shutdown siege skirmish slaughter slaying slowdown slump speech spill standoff
        stoppage storm strike stroke struggle summit surge surgery surrender suspension takeoff takeover talk test
        theft tornado tour tournament tragedy transfer transfusion transition transplant treatment trial trip tsunami
        typhoon unrest upgrade uprising vaccination verdict victory violence visit vote voyage walkout war wedding
        wildfire win withdrawal
    """,
    "act or result": """
        accord accusation action agreement aid allegation analysis answer assessment bid call challenge change charge
        claim comment commitment complaint contribution crime criticism damage demand development donation effort
        estimate event expectation finding forecast infection injury investment lawsuit offer order payment plan plea
        pledge poll prediction preparation process promise proposal reaction recommendation reduction remark
        replacement report request research response sanction sentence shipment statement step study suit survey
        testimony threat transaction violation warning work
    """,
    "person or body": """
        administration agency analyst army association audience authority bank board chairman child citizen coalition
        commission committee community company congregation corporation council court crew customer defendant
        delegation department director division doctor employee engineer establishment executive faction family
        federation firm force foundation generation government group institution investor judge king lawyer leader
        leadership man management manager member minister ministry movement nation nurse officer official operator
        opposition organisation organization owner parliament party patient people person police population president
        queen resident school soldier spokesman spokeswoman staff student team troop union unit university woman worker
    """,
    "time": """
        afternoon age century date day decade era evening hour minute moment month morning night period quarter season
        second time today tomorrow week weekend year yesterday
    """,
}
_VERBS = {
    "saying": """
        acknowledge add admit allege announce argue assert cite claim comment complain confirm contend declare deny
        describe disclose emphasize explain insist mention note quote recall recount remark reply report reveal say
        state stress tell testify warn write
    """,
    "perceiving": "behold glimpse hear listen notice observe overhear see spot view watch witness",
    "phase": """
        abandon begin cease commence complete conclude continue discontinue end finish halt initiate keep persist
        proceed restart resume start stop suspend terminate
    """,
    "attitude": """
        anticipate assume believe consider desire doubt dread expect fear feel hate hope imagine intend know like love
        need plan prefer regret suppose suspect think understand want wish wonder worry
    """,
    "intent": """
        advise agree allow ask attempt authorize avoid beg cancel decide decline delay demand encourage fail force
        help instruct invite offer order permit persuade pledge postpone prevent promise propose recommend refuse
        request seek swear threaten try urge vow
    """,
    "relation": """
        accord base belong comprise concern consist constitute contain depend entail equal exist include involve
        locate mean pertain regard relate represent resemble seem situate
    """,
}

NOUN_KINDS = {lemma: kind for kind, lemmas in _NOUNS.items() for lemma in lemmas.split()}
VERB_KINDS = {lemma: kind for kind, lemmas in _VERBS.items() for lemma in lemmas.split()} | {
    lemma: lemma for lemma in ("be", "do", "have")
}
