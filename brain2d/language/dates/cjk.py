"""Everyday dates and times in Chinese and Japanese, whose cue words mostly follow the date."""

from brain2d.language.dates import numeric, reckon
from brain2d.language.dates.grammar import Kind, Language, Rule, numbered

_ONES = ["", *"一二三四五六七八九"]
_NUMBERS = {["", "十", "二十", "三十"][n // 10] + _ONES[n % 10]: n for n in range(1, 32)}
_UP_TO_TWELVE = {word: n for word, n in _NUMBERS.items() if n <= 12}
_WHOLE = "(?<![一二三四五六七八九十百第])"

CHINESE = Language(
    spaced=False,
    twelve_hour=True,
    words={
        "near": numbered("今天 今日, 明天 明日, 后天 後天, 大后天 大後天"),
        "brief": numbered("今, 明"),
        "weekday": numbered("一, 二, 三, 四, 五, 六, 日 天"),
        "shift": numbered("这 這 本 这个 這個, 下 下个 下個, 下下 下下个 下下個"),
        "count": _NUMBERS | {"两": 2, "兩": 2},
        "day": _NUMBERS,
        "number": _UP_TO_TWELVE,
        "hour": _UP_TO_TWELVE | {"两": 2, "兩": 2},
        "unit": numbered(
            "天 日, 周 週 星期 个星期 個星期 个礼拜, 个月 個月, 年, , , 个工作日, 小时 个小时 小時, 分钟 分鐘"
        ),
        "period": numbered(", 周 週 星期, 月, 年"),
        "half": numbered("早 早上 上午 早晨 凌晨, 下午 中午 傍晚, 晚 晚上"),
        "offset": {"半": 30, "一刻": 15, "三刻": 45},
    },
    macros={"WEEK": "周|週|星期|礼拜|禮拜", "PART": "(?:(?![早晚][^上晨])<half>)?", "WHOLE": _WHOLE},
    rules=(
        Rule("<near>PART|<near:brief><half>", reckon.near),
        Rule("WHOLEWEEK<weekday>PART", reckon.weekday),
        Rule("(?<!一)<shift>WEEK<weekday>PART", reckon.day_of_week),
        Rule("WHOLE<count> ?<unit>(?:[以之]?[后後内內])", reckon.later),
        Rule("<shift>?[周週]末", reckon.weekend),
        Rule(
            "<shift>?(?=[月年])<unit:period>[底末]|<month:number>月[底末]|<shift><unit:period>[内內]",
            reckon.end_of,
        ),
        Rule("<shift><unit:period>", reckon.end_of, Kind.PERIOD),
        Rule("(?:<year> ?年 ?)?WHOLE<month:number> ?月 ?<day> ?[日号號]PART", reckon.calendar_day),
        Rule("<shift>月<day>[日号號]PART", reckon.calendar_day),
        Rule("WHOLE(?<!月)<day>[日号號]PART", reckon.calendar_day, Kind.WEAK),
        Rule(
            "昨[天晚日]|前天|(?:上|每)[个個]?(?:WEEK(?:<weekday>|末)?|月(?:底|<day>[日号號])?)", reckon.unread
        ),
        *numeric.DATES,
    ),
    times=("<half> ?<hour>(?:[点點](?:<offset>|<minute>分?|钟)?|:<minute:mm>)", numeric.TIME),
    bare_times=("WHOLE<hour>[点點](?:<offset>|<minute>分?|钟)?",),
    deadline="截止到?|最晚|最迟",
    on="在|于",
    moved="(?:改|推迟|延期|挪|推)[到至]",
    source="从|從",
    through="到|至",
    veto="去年|每年|自从",
    deadline_after="[之以]?前|截止|到期",
    veto_after="次|[线線楼樓]|头条",
    past_after="(?![^\n,。]{0,30}[要得别記记])[^\n,。;!?]{0,30}(?<![忘为除])[了过]",
    habit="每天|每日",
)

JAPANESE = Language(
    spaced=False,
    words={
        "near": numbered("今日 本日, 明日 あした, 明後日 あさって, しあさって"),
        "today": numbered("今朝, , 今夜 今晩"),
        "weekday": numbered("月, 火, 水, 木, 金, 土, 日"),
        "shift": numbered("今, 来, 再来"),
        "count": _NUMBERS,
        "day": _NUMBERS,
        "number": _UP_TO_TWELVE,
        "hour": _UP_TO_TWELVE,
        "unit": numbered("日, 週間, ヶ月 か月 カ月 ヵ月 ケ月, 年, , , 営業日, 時間, 分"),
        "period": numbered(", 週, 月, 年"),
        "half": numbered("朝 午前 午前中, 午後 昼 夕方, 夜 晩"),
        "offset": {"半": 30},
    },
    macros={"WD": "<weekday>曜日?", "PART": "(?:の?<half>(?![食飯ご]))?", "WHOLE": _WHOLE},
    rules=(
        Rule("<near>(?![香子])(?:中|PART)|<half:today>", reckon.near),
        Rule("WDPART", reckon.weekday),
        Rule("(?:次|今度)のWDPART", reckon.coming_weekday, Kind.AHEAD),
        Rule("<shift>週の?WDPART", reckon.day_of_week),
        Rule("WHOLE<count><unit>(?:後|以内)", reckon.later),
        Rule("<shift>?週末", reckon.weekend),
        Rule(
            "<shift>?(?=[月年])<unit:period>末|<month:number>月(?:末|中(?!旬))|<shift><unit:period>中"
            "|(?=年)<unit:period>内",
            reckon.end_of,
        ),
        Rule("<shift><unit:period>", reckon.end_of, Kind.PERIOD),
        Rule(r"(?:<year>年)?WHOLE<month:number>月<day>日(?: ?\(<weekday>\))?PART", reckon.calendar_day),
        Rule("<shift>月の?<day>日", reckon.calendar_day),
        Rule("WHOLE(?<!月)<day>日(?![間目分]|に[0-9一二三])", reckon.calendar_day, Kind.WEAK),
        Rule("昨[日夜晩]|[先毎]週の?(?:WD|末)?|[先毎]月の?(?:末|<day>日)?", reckon.unread),
        *numeric.DATES,
    ),
    times=("<half>?WHOLE<hour>時(?![間的])(?:<offset>|<minute>分)?", numeric.TIME),
    deadline="(?:締め?切り?|期限)[は:]?",
    veto="去年の?|昨年の?|毎年",
    deadline_after="までに?|迄に?|が?(?:締め?切り?|期限)",
    on_after="に",
    moved_after="に(?:変更|延期)",
    through="から|~",
    past_after="(?!.{0,30}(?:予約|約束|決|なっ|なり))[^\n。]{0,40}(?:た|[んい]だ)(?:[。\n!]|$)",
    habit="毎[日朝晩]",
)
