"""Kinds of word that help the event tagger with words it has seldom seen. Training learns what each kind is worth.

Each list holds lemmas. After a change here, raise `event_features.VERSION` and train the tagger again.
"""

_NOUNS = {
    "happening": """
        abdication abduction abortion accession accident acquisition acquittal admission adoption advance aftershock
        airlift airstrike amalgamation ambush amputation annexation anniversary announcement apology appeal appearance
        appointment approval arraignment arrest arrival arson ascent assassination assault atrocity attack attempt
        auction audit audition autopsy avalanche backlash bailout ban bankruptcy banquet baptism battle beating
        beginning betrayal biopsy birth blackout blast blaze bleed bleeding blizzard blockade bombardment bombing boom
        boycott brawl breach breakdown breakout breakthrough breakup briefing broadcast buildup burglary burial burst
        buyout bypass calamity campaign cancellation capture carnage catastrophe ceasefire celebration ceremony
        cessation checkup chemotherapy clampdown clash cleanup clearance climb closure collapse collision colonoscopy
        combat comeback commemoration competition completion concert concussion conference confession confirmation
        conflict confrontation conquest consecration consolidation consultation contest conversation conversion
        conviction convulsion coronation correction coup crackdown crash creation crisis crossing crusade cut cutback
        cyclone deal death debate debut decision declaration decline decrease default defeat defection delay delivery
        deluge demise demolition demonstration demotion departure deployment deportation derailment descent destruction
        detention deterioration detonation diagnosis dialysis dinner disappearance disaster disbandment discharge
        discovery discussion dismissal displacement dispute disruption dissolution divorce downfall downgrade downpour
        downtime downturn drill drop drought drowning earthquake eclipse election elimination emergence emigration
        enactment encounter endoscopy enlistment epidemic episode eruption escalation escape evacuation evaluation
        eviction exacerbation exam examination excavation execution exercise exhibition exile exodus expansion
        expedition experiment expiration expiry explosion expulsion extinction extraction extradition failover failure
        fall famine feast festival fibrillation fight fighting fire firing flight flood flooding foray formation
        founding fracture funeral gain gala gale game gathering genocide graduation growth gunfire haemorrhage handover
        handshake harvest hearing hemorrhage hijacking hike homecoming homicide honeymoon hospitalisation
        hospitalization hunt hurricane impeachment implantation imprisonment improvement inauguration inception incident
        incision increase incursion indictment infarction infusion injection inquest inquiry insertion inspection
        installation insurgency insurrection interrogation interruption intervention interview introduction intubation
        invasion invention investigation journey jump kidnapping killing landing landslide launch layoff leak lecture
        liberation liquidation lockdown looting loss lunch lynching malfunction maneuver manhunt manoeuvre marathon
        march marriage massacre match meeting meltdown merger migration miscarriage mishap mission monsoon move murder
        mutiny negotiation nomination occupation offensive onset opening operation ordeal ordination ouster outage
        outbreak outflow overdose overhaul overthrow pandemic parade pardon passage pause performance persecution picnic
        pilgrimage plague plebiscite plunge pogrom pregnancy premiere presentation probe procedure procession promotion
        prosecution protest publication pullout purchase purge pursuit quake race radiotherapy raid rainfall rally
        rampage rape ratification readmission rebellion reboot rebound recall recession recital reconciliation
        reconquest reconstruction recovery recurrence redeployment reelection referendum referral reform refusal regatta
        rehearsal reign rejection relapse release relocation remission removal renewal renovation reopening repair
        repatriation repeal rescue resection reshuffle resignation restart restoration restructuring resumption
        resurgence resuscitation retirement retreat return reunion reversal review revision revival revolt revolution
        riot rise robbery rollback rollout roundup ruling runoff rupture sabotage sacking sale scan scandal schism
        screening search secession seizure selloff seminar separation session setback settlement shakeup shipwreck
        shooting shootout shot showdown shutdown siege sinking skirmish slaughter slaying slowdown slump snowfall
        snowstorm speech spike spill split spree stabbing stampede standoff start stay stoppage storm strike stroke
        struggle succession summit surge surgery surrender suspension swap syncope takeoff takeover talk test theft
        thunderstorm tornado torture tour tournament tragedy transfer transformation transfusion transition transplant
        treatment trek tremor trial trip triumph tsunami tumble turnaround typhoon unification unrest upgrade upheaval
        uprising upsurge uptick vaccination verdict veto victory vigil violence visit vote voyage walk walkout war
        wedding wildfire win withdrawal wreck
    """,
    "act or result": """
        abuse accord accusation achievement act action adjustment agreement aid allegation amendment analysis answer
        assessment assistance bid boost break call challenge change charge claim close comment commitment complaint
        compromise concession condemnation contribution controversy cooperation corrosion cough crime criticism damage
        demand development dialogue donation effort embargo entry error estimate event expectation extension fault fever
        finding flow forecast fraud headache help illness impact infection initiative injury investment invitation
        involvement issuance lawsuit litigation maintenance mediation mistake nausea notification objection offence
        offense offer offering order outcome pain participation payment plan plea pledge poll prediction preparation
        proceeding process promise proposal punishment questioning rain rash reaction recommendation reduction remark
        replacement report request research resistance response revelation sanction selection sentence shift shipment
        show spending spread statement step stop study success suit suppression survey swelling testimony threat
        transaction use verification violation warning work
    """,
    "person or body": """
        administration agency analyst army association audience authority bank board chairman child citizen coalition
        commission committee community company congregation corporation council court crew customer defendant delegation
        department director division doctor employee engineer establishment executive faction family federation firm
        force foundation generation government group institution investor judge king lawyer leader leadership man
        management manager member minister ministry movement nation nurse officer official operator opposition
        organisation organization owner parliament party patient people person police population president queen
        resident school soldier spokesman spokeswoman staff student team troop union unit university woman worker
    """,
    "time": """
        afternoon age century date day decade era evening hour minute moment month morning night period quarter season
        second time today tomorrow week weekend year yesterday
    """,
    "thing or place": """
        account aircraft apartment area article bed boat body book border bridge building camp capital car cash cell
        center centre city coast computer country currency device document dollar door drug engine equipment facility
        factory field file food fuel gas goods gun hand head home hospital hotel house industry island land letter line
        list machine market material medication medicine money newspaper office oil page paper percent phone picture
        place plane plant product property province region river road room section server share ship shop site software
        state station stock store street system table technology territory tool town track train truck vehicle village
        wall water weapon window world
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
# Procedures and processes, for nouns that no list holds.
_HAPPENING_ENDINGS = ("ectomy", "ostomy", "otomy", "oscopy", "plasty", "centesis", "isation", "ization")

_NOUN_KINDS = {lemma: kind for kind, lemmas in _NOUNS.items() for lemma in lemmas.split()}
_VERB_KINDS = {lemma: kind for kind, lemmas in _VERBS.items() for lemma in lemmas.split()}


def noun_kind(lemma: str) -> str:
    return _NOUN_KINDS.get(lemma) or ("happening" if lemma.endswith(_HAPPENING_ENDINGS) else "other")


def verb_kind(lemma: str) -> str:
    return lemma if lemma in ("be", "do", "have") else _VERB_KINDS.get(lemma, "other")
