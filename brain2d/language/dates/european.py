"""Everyday dates and times in Spanish, Portuguese, French and German."""

from brain2d.language.dates import numeric, reckon
from brain2d.language.dates.grammar import Kind, Language, Rule, numbered

_PAUSE = r" ?(?:$|[\n;!?()]|[.,:-](?![0-9]))"

SPANISH = Language(
    words={
        "near": numbered("hoy, manana, pasado_manana"),
        "today": numbered("esta_manana, esta_tarde, esta_noche"),
        "weekday": numbered("lunes, martes, miercoles, jueves, viernes, sabado, domingo"),
        "month": numbered(
            "enero ene, febrero feb, marzo, abril abr, mayo, junio, julio, agosto, septiembre setiembre,"
            "octubre oct, noviembre nov, diciembre dic",
            1,
        ),
        "shift": numbered("este esta, proximo proxima que_viene"),
        "count": numbered("un una, dos, tres, cuatro, cinco, seis, siete, ocho, nueve, diez", 1)
        | {"quince": 15},
        "hour": numbered("una, dos, tres, cuatro, cinco, seis, siete, ocho, nueve, diez, once, doce", 1),
        "day": {"primero": 1, "1o": 1},
        "unit": numbered(
            "dia dias, semana semanas, mes meses, ano anos, , trimestre, dias_habiles, hora horas, minutos"
        ),
        "half": numbered("manana madrugada, tarde, noche"),
        "offset": {"y media": 30, "y cuarto": 15, "menos cuarto": -15},
        "noon": {"mediodia": 12, "medianoche": 24},
    },
    macros={
        "PART": r"(?: (?:por|en|a) la <half>)?",
        "WEEK": r"(?:la )?(?:<shift> semana|semana <shift>)",
        "STOP": rf"(?={_PAUSE}| (?:a las?|para|por|y|o|sin|con|en)»)",
    },
    rules=(
        Rule(r"<near>PART|<half:today>", reckon.near),
        Rule(r"(?:el |este )?<weekday>PART", reckon.weekday),
        Rule(
            r"(?:el )?(?:proximo <weekday>|<weekday> (?:proximo|que viene))PART",
            reckon.coming_weekday,
            Kind.AHEAD,
        ),
        Rule(r"(?:el )?<weekday> de WEEK|WEEK,? el <weekday>", reckon.day_of_week),
        Rule(r"(?:en|dentro de) <count> <unit>", reckon.later),
        Rule(r"(?:el|(?:el )?<shift>) (?:fin de semana|finde)(?: <shift>)?", reckon.weekend),
        Rule(
            r"(?:el |a )?(?:fin|final|finales|fines) del? (?:la |<shift> )?(?:<unit>|<month>)(?: <shift>)?",
            reckon.end_of,
        ),
        Rule(
            r"(?:la |el )?<shift> (?=semana|mes)<unit>|(?:la |el )<unit> <shift>", reckon.end_of, Kind.PERIOD
        ),
        Rule(r"(?:el )?(?:dia )?<day> (?:de )?<month>(?: (?:del? )?<year>)?", reckon.calendar_day),
        Rule(r"el dia <day>(?![/.:-][0-9])|(?:el )?<weekday> <day>STOP", reckon.calendar_day),
        Rule(r"(?:el|(?<=del\s)) ?<day>STOP", reckon.calendar_day, Kind.WEAK),
        Rule(
            r"ayer|(?:la|una|cada) manana|(?:el )?(?:pasado <weekday>|<weekday> pasado)|semana pasada",
            reckon.unread,
        ),
        *numeric.DATES,
    ),
    times=(
        r"(?:a|sobre) las? <hour>(?:[:.]<minute:mm>| <offset>)?(?: ?h| horas)?(?: de la <half>|STOP"
        r"|(?= (?:el|del|manana|hoy)»))",
        r"(?:al? )?<hour:noon>",
        numeric.TIME,
    ),
    twelve_hour=True,
    common="a el la los las de del al en y que para por con un una antes hasta mi es hay llamar "
    "pagar comprar "
    "enviar cita renovar recoger tengo semana mes dias fin este esta proximo dentro",
    deadline=r"antes del?|hasta(?: el)?|para(?: el)?|vence(?: el)?|a mas tardar(?: el)?|(?:plazo"
    r"|fecha limite):?",
    on=r"el",
    moved=r"(?:mov|cambi|aplaz|pospu|pospon|pas)[a-z]+ .{0,60}«al?",
    source=r"del|desde(?: el)?",
    through=r"al?|hasta",
    veto=r"cada|los|santo|placido|despues del?|con|(?:llamar|escribir) a",
    veto_after=r" (?:santo|tazas?|kg|kilos?|litros?)»",
    past=r"fue|fui|fuimos|estuv[a-z]+|tuv[a-z]+|hice|hizo|vi|vino|hable|pague|llegue|compre|llame"
    r"|termine|envie"
    r"|hablo|llego|llamo|compro|envio|termino|[a-z]+[ai]e?ron|(?:he|ha|hemos) [a-z]+[ai]do",
    past_after=r" (?:fue|fui|fuimos|estuve|tuve|hice|vi|hable|pague|compre|llame)»",
    future=r"que|debo|necesito|[a-z]{3,}[aei]r",
    habit=r"cada|todos|siempre|abre|cierra",
    evening=r"cena|cenar|fiesta",
)

PORTUGUESE = Language(
    words={
        "near": numbered("hoje hj, amanha, depois_de_amanha"),
        "today": numbered("esta_manha, esta_tarde, esta_noite"),
        "weekday": numbered("segunda, terca, quarta, quinta, sexta, sabado, domingo"),
        "month": numbered(
            "janeiro, fevereiro fev, marco, abril abr, maio, junho, julho, agosto, setembro, "
            "outubro, novembro,"
            "dezembro",
            1,
        ),
        "shift": numbered("este esta neste nesta deste desta esse essa nesse nessa, proximo proxima que_vem"),
        "count": numbered("um uma, dois duas, tres, quatro, cinco, seis, sete, oito, nove, dez", 1)
        | {"quinze": 15},
        "day": {"primeiro": 1, "1o": 1},
        "unit": numbered(
            "dia dias, semana semanas, mes meses, ano anos, , trimestre, dias_uteis, hora horas, minutos"
        ),
        "half": numbered("manha madrugada, tarde, noite"),
        "noon": {"meio-dia": 12, "meio dia": 12, "meia-noite": 24},
    },
    macros={
        "PART": r"(?: (?:de|a|pela) <half>)?",
        # Without "-feira" most weekdays are also ordinals: "segunda via" is a second copy.
        "WD": r"<weekday>(?:[\s-]feira|(?<=sabado)|(?<=domingo)|STOP)",
        "STOP": rf"(?={_PAUSE}| (?:as?|ao|de (?:manha|tarde|noite)|para|pra|e|ou|com|sem|n[oa]|que"
        rf"|dia|d[ae]s?t?a? (?:prox|sem)[a-z]+|[0-9]+h?)»)",
    },
    rules=(
        Rule(r"<near>PART|<half:today>", reckon.near),
        Rule(r"(?:n?es[ts][ae] )?WDPART", reckon.weekday),
        Rule(r"(?:[ao] )?(?:proxim[ao] WD|WD que vem)PART", reckon.coming_weekday, Kind.AHEAD),
        Rule(r"WD (?:da )?(?:<shift> semana|semana <shift>)", reckon.day_of_week),
        Rule(r"(?:em|daqui a|daqui|dentro de) <count> <unit>", reckon.later),
        Rule(r"(?:n?o|(?:n?o )?<shift>) (?:fim|final) de semana(?: <shift>)?", reckon.weekend),
        Rule(
            r"(?:a?o )?(?:fim|final) (?:d[aeo] )?(?:<shift> )?(?:<unit>|<month>)(?: <shift>)?", reckon.end_of
        ),
        Rule(r"(?:[ao] )?(?:<shift> (?=semana|mes)<unit>|<unit> (?=que)<shift>)", reckon.end_of, Kind.PERIOD),
        Rule(r"(?:o )?(?:dia )?<day> de <month>(?: de <year>)?", reckon.calendar_day),
        Rule(r"(?:o )?dia <day>(?![/.:-][0-9])", reckon.calendar_day),
        Rule(r"ontem|<weekday>(?:[\s-]feira)? passad[ao]|ultim[ao] WD|semana passada", reckon.unread),
        *numeric.DATES,
    ),
    times=(
        r"(?:as|pelas) <hour>(?:[:h]<minute:mm>| ?h| horas|STOP|(?= da))(?: da <half>)?",
        r"(?:ao )?<hour:noon>",
        numeric.TIME,
    ),
    bare_times=(r"<hour>h<minute:mm>?",),
    common="a o os as de do da dos das no na em e que para pra com um uma ate antes meu minha nao "
    "ligar pagar "
    "comprar enviar marcar renovar consulta feira dia dias semana mes fim proxima daqui",
    deadline=r"ate(?: [ao]| ao| dia| o dia)?|antes d[aeo]|para|pra|vence(?: em| n[ao])?|prazo:?",
    on=r"n[ao]|em|(?:no )?dia",
    moved=r"(?:mud|adi|remarc|pass)[a-z]+ .{0,60}«(?:para|pra)",
    source=r"d[aeo]|desde",
    through=r"a|ate",
    veto=r"cada|tod[ao]s?(?: [ao]s)?|depois d[aeo]|uma?",
    veto_after=r" (?:santa|xicaras?|kg|litros?)»",
    past=r"foi|fui|fomos|estive|tive|teve|fiz|fez|vi|veio|(?!estou|lembr|marc|combin|avis)[a-z]{3,}(?:ei|ou)",
    past_after=r" (?:eu )?(?:foi|fui|fomos|estive|tive|fiz|vi|[a-z]{3,}ei)»",
    future=r"que|preciso|vou|vai|[a-z]{3,}[aei]r",
    habit=r"cada|todos?|sempre|abre|fecha",
    evening=r"jantar|festa",
)

FRENCH = Language(
    words={
        "near": numbered("aujourd'hui aujourdhui auj, demain, apres-demain apres_demain"),
        "today": numbered("ce_matin, cet_apres-midi cet_aprem, ce_soir"),
        "weekday": numbered("lundi, mardi, mercredi, jeudi, vendredi, samedi, dimanche"),
        "month": numbered(
            "janvier janv, fevrier fev fevr, mars, avril avr, mai, juin, juillet juil, aout, septembre sept,"
            "octobre oct, novembre nov, decembre dec",
            1,
        ),
        "shift": numbered("ce cette, prochain prochaine"),
        "count": numbered("un une, deux, trois, quatre, cinq, six, sept, huit, neuf, dix", 1)
        | {"quinze": 15},
        "day": {"premier": 1, "1er": 1},
        "unit": numbered(
            "jour jours journee, semaine semaines, mois, an ans annee, , trimestre, jours_ouvres, "
            "heure heures,"
            "minutes"
        ),
        "half": numbered("matin, apres-midi aprem, soir"),
        "noon": {"midi": 12, "minuit": 24},
    },
    macros={"PART": r"(?: <half>)?", "STOP": rf"(?={_PAUSE}| (?:a|au plus tard|pour|et|ou|avec|chez)»)"},
    rules=(
        Rule(r"<near>PART|<half:today>", reckon.near),
        Rule(r"(?:ce )?<weekday>PART", reckon.weekday),
        Rule(r"<weekday> prochainPART", reckon.coming_weekday, Kind.AHEAD),
        Rule(r"<weekday> (?:de )?la semaine <shift>|la semaine <shift>,? <weekday>", reckon.day_of_week),
        Rule(r"(?:dans|d'ici|sous) <count> <unit>", reckon.later),
        Rule(r"ce week-? ?end|le week-? ?end <shift>", reckon.weekend),
        Rule(r"le week-? ?end", reckon.weekend, Kind.WEAK),
        Rule(
            r"(?:(?:a )?la |en )?fin (?:du |de (?:la |l')?|d')?(?:<shift> )?(?:<unit>|<month>)(?: <shift>)?",
            reckon.end_of,
        ),
        Rule(r"<shift> (?=semaine|mois)<unit>(?:-ci)?|l[ae] <unit> <shift>", reckon.end_of, Kind.PERIOD),
        Rule(r"(?:le )?<day> <month>(?: <year>)?", reckon.calendar_day),
        Rule(r"(?:le )?<weekday> <day>STOP", reckon.calendar_day),
        Rule(r"le <day>STOP", reckon.calendar_day),
        Rule(r"hier|<weekday> (?:dernier|passe)|semaine derniere", reckon.unread),
        *numeric.DATES,
    ),
    times=(
        r"(?:a|vers) <hour> ?(?:h|heures?) ?<minute:mm>?(?<!\s)(?: du <half>)?",
        r"a <hour:noon>",
        numeric.TIME,
    ),
    bare_times=(r"<hour>h<minute:mm>?|<hour:noon>",),
    common="a le la les l d de du des au aux et pour avec chez un une avant mon ma mes ce est dans "
    "il faut je "
    "appeler payer acheter envoyer rappeler rdv rendez semaine mois jours fin prochain ici aujourd soir",
    deadline=r"(?:avant|d'ici|pour|au plus tard|echeance:?)(?: le)?|jusqu'au?",
    deadline_after=r" au plus tard",
    on=r"le",
    moved=r"(?:report|deplac|decal|repouss)[a-z]+».{0,60}«au?",
    source=r"d[eu]",
    through=r"au?",
    veto=r"chaque|les|depuis(?: le)?|apres(?: le)?|un",
    veto_after=r" (?:saint|gras|tasses?|kg|litres?)»",
    past=r"etait|etais|(?:ai|a|avons|ont) (?:deja )?(?:vu|eu|fait|recu|paye|appele|envoye|parle"
    r"|achete|fini|termine"
    r"|rencontre|commence|signe)|(?:suis|sommes|est) (?:alle|venu|arrive)e?s?",
    past_after=r",? (?:j'ai|on a|nous avons) (?:vu|eu|fait|recu|[a-z]{3,}e)»",
    future=r"faut|dois|doit|vais|va|[a-z]{3,}er",
    habit=r"chaque|tous|toujours|ouvre|ferme",
    evening=r"diner|soiree",
)

_GERMAN_DAYS = numbered("montag, dienstag, mittwoch, donnerstag, freitag, samstag sonnabend, sonntag")
GERMAN = Language(
    words={
        "near": numbered("heute, morgen, ubermorgen uebermorgen"),
        "weekday": _GERMAN_DAYS,
        "short": numbered("mo, di, mi, do, fr, sa, so"),
        "month": numbered(
            "januar janner jan, februar feb, marz maerz, april apr, mai, juni, juli, august aug, "
            "september sept,"
            "oktober okt, november nov, dezember dez",
            1,
        ),
        "shift": numbered(
            "diese dieser diesen dieses diesem, nachste nachster nachsten nachstes naechste "
            "kommende kommenden"
        ),
        "count": numbered("einem einer eines, zwei, drei, vier, funf, sechs, sieben, acht, neun, zehn", 1)
        | {"vierzehn": 14},
        "hour": numbered("eins ein, zwei, drei, vier, funf, sechs, sieben, acht, neun, zehn, elf, zwolf", 1),
        "unit": numbered(
            "tag tagen tages, woche wochen, monat monaten monats, jahr jahren jahres, , quartal "
            "quartals, werktagen,"
            "stunde stunden, minuten"
        ),
        "half": numbered("fruh morgen morgens vormittag, mittag nachmittag nachmittags, abend abends nacht"),
        "offset": {"halb": -30, "viertel nach": 15, "viertel vor": -15},
    },
    macros={"PART": r"(?: ?<half>)?", "STOP": rf"(?={_PAUSE}| (?:am|zum|zur|beim?|mit|im|in|morgen|heute)»)"},
    rules=(
        Rule(r"<near>PART", reckon.near),
        Rule(r"(?:diese[nm] )?<weekday>PART", reckon.weekday),
        Rule(r"<weekday:short>(?:\.(?! [a-z]{3})|STOP|(?= (?:um )?[0-9]))", reckon.weekday, Kind.WEAK),
        Rule(r"(?:nae?chste[nr]|kommende[nr]) <weekday>PART", reckon.coming_weekday, Kind.AHEAD),
        Rule(r"<weekday>,? <shift> woche|<shift> woche,? (?:am )?<weekday>PART", reckon.day_of_week),
        Rule(r"<weekday> in <count> <unit>", reckon.weekday_in_weeks, Kind.AHEAD),
        Rule(r"(?:in|innerhalb(?: von)?|binnen) <count> <unit>", reckon.later),
        Rule(r"(?:am|ubers|<shift>) wochenende", reckon.weekend),
        Rule(r"wochenende", reckon.weekend, Kind.WEAK),
        Rule(r"ende (?:de[rs] |<shift> )?(?:<unit>|<month>)|(?=monat|jahr|quartal)<unit>ende", reckon.end_of),
        Rule(r"<shift> (?=woche|monat)<unit>", reckon.end_of, Kind.PERIOD),
        Rule(r"(?:de[nm] )?<day>\.? ?<month>(?: <year>)?", reckon.calendar_day),
        Rule(
            rf"(?:de[nm] )?{numeric.ALONE}<day>\.<month:number>\.(?:<year>|<year:yy>)?(?![.0-9]?[0-9])",
            reckon.calendar_day,
        ),
        Rule(
            r"(?:de[nm] )?<day>\.(?= ?(?:$|[\n,])| (?:um|[a-z]{3,}en ?(?:$|[\n.!]))»)",
            reckon.calendar_day,
            Kind.WEAK,
        ),
        Rule(
            r"gestern|(?:guten|am|jeden|den) morgen|(?:letzte|vergangene)[nr]? (?:woche )?"
            r"(?:<weekday>|woche)",
            reckon.unread,
        ),
        *numeric.DATES,
    ),
    times=(r"(?:<offset> )?<hour>(?:[:.]<minute:mm>)? ?uhr(?: (?=[a-z]+s»)<half>)?", numeric.TIME),
    bare_times=(r"(?<=um\s)(?:<offset> )?<hour>STOP",),
    common="der die das den dem des ein eine und fur mit bis am um im in an zum zur beim von ist "
    "ich nicht noch "
    "muss anrufen kaufen bezahlen abgeben abholen termin uhr woche wochen tagen ende monatsende wochenende",
    deadline=r"(?:bis )?spatestens(?: am| zum)?|bis(?: zum| zur)?|vor(?: dem)?|fallig(?: am)?|frist:?",
    on=r"am|zum|um|gegen",
    aim=r"fur",
    moved=r"auf",
    source=r"vo[nm]",
    through=r"bis|auf",
    veto=r"jeden|seit(?: dem)?|nach(?: dem)?|nicht(?: am)?|statt|herrn?|frau|version|immer",
    veto_after=r" (?:tassen?|liter|kg|tl|el)»",
    past=r"war|waren|hatte|hatten|wurde|wurden|kam|ging|traf",
    past_after=r" (?:war|waren|hatte|wurde|kam)»|[^\n.,;!?]{0,60}«(?:bezahlt|angerufen|gekauft"
    r"|getroffen|gesprochen"
    r"|geschickt|gemacht|erledigt|abgegeben|abgeholt|bestellt|gewesen|gesehen|bekommen"
    r"|angefangen)»(?! (?:werden|sein|haben))",
    future=r"muss|soll|will|wird",
    habit=r"jeden|taglich|immer|offnet|schliesst|schließt",
    evening=r"abendessen|kino|party",
)
