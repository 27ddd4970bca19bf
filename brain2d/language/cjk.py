"""Names and titles in Chinese and Japanese, which put no spaces between words."""

import re

# Patterns with these wide ranges are slow to compile, so they stay text until a note needs them.
_HAN = "[\u3400-\u4dbf\u4e00-\u9fff々]"
_KANA = re.compile("[\u3040-\u30ff]")
_SURNAME = (
    "(?:欧阳|司马|诸葛|[王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林罗羅郑鄭梁谢謝宋唐许許韩韓冯馮邓鄧曹彭曾肖田董袁潘蒋蔣蔡"
    "余杜叶葉程苏蘇魏吕呂丁任沈姚卢盧姜崔钟鍾谭譚陆陸汪范廖贾賈夏韦傅邹孟熊秦邱江尹薛段雷侯龙史陶黎贺顾顧毛郝龚邵钱錢严戴莫孔汤高方金石白于])"
)
# Characters that begin what is said of a person, and are hardly ever part of a name.
_SAYS = (
    "说說的是在要有不没沒很也都还還又就刚剛已最下上今昨明去来來和跟与给給对對把被从從想会會能喜爱愛讨討吃喝生搬换換准準打推告提家那这這"
    "了他她我你们們过過聊当當做开開买買养養考辞辭离離结結怀懷住退戒特比每只现現正终終总總老以之原其觉覺认認怕学學找请請问問让讓带帶女儿兒妈媽爸"
)
_BETWEEN_NOUNS = (
    "的是在要有不没沒很也都还還又就已和跟与给給对對把被了他她我你们們这這那个個吗嗎呢吧可以一做用让讓去\n"
)
_GIVEN = f"(?:(?![{_SAYS}]){_HAN})"
_TITLE = (
    "(?:老[师師板]|[医醫]生|[经經]理|教[授练]|律师|[师師]傅|阿姨|叔叔|先生|女士|小姐|主任|博士|奶奶|[爷大]爷"
    "|[总總姐哥叔姨工])"
)
_KIN = "(?:妈妈|媽媽|爸爸|老妈|老爸|外婆|外公|奶奶|爷爷|爺爺|姥姥|姥爷)"
_OPENS = (
    r"(?:^|(?<=[\s，。：,和跟与與了叫到说說的])|(?<=同事|朋友|邻居|同学|客户|室友|[今昨]天|表[哥姐弟妹]))"
)
_CHINESE = (
    rf"{_SURNAME}{_TITLE}|{_OPENS}(?:[小老]{_SURNAME}|[小阿]{_GIVEN}(?![子女])|{_SURNAME}(?:{_GIVEN}|[明生]){_GIVEN}?)"
    rf"|(?<=叫){_GIVEN}{{2,3}}|^我?(?P<kin>{_KIN}|(?<=我)[妈媽爸])"
)
_BARE = rf"{_GIVEN}{{2,3}}(?=[{_SAYS}\s，：:]|$)"
_ROLES = re.compile(
    "同事|朋友|[邻鄰]居|同[学學]|客[户戶]|室友|房[东東]|老[板闆]|[表堂][哥姐弟妹]|[侄姪][子女]|[儿兒]子|女[儿兒]|班主任|[领領][导導]|教[练練]"
    "|同僚|上司|部下|後輩|先輩|同期|新人|取引先|担任|大家|隣|友人|友達|[義叔伯]?[父母]|祖[父母]|[兄姉弟妹妻夫娘甥姪]|息子|美容師|店長|部長|課長|社長|教授|先生"
)
_JAPANESE = (
    rf"({_HAN}{{1,4}}|[ァ-ヶー・]{{2,12}}|[A-Za-z]{{2,20}}|(?:^|(?<=[\s、の]))[ぁ-ん]{{2,4}}?)"
    "(?:さん|くん|君|ちゃん|様|氏|(先生|先輩|部長|課長|社長|教授))"
)
_JAPANESE_BARE = rf"({_HAN}{{1,4}}|[ァ-ヶー]{{2,8}}|[ぁ-ん]{{2,3}}(?=\s))(?=[はがとの\s、]|から|$)"
_NOT_A_NAME = re.compile("[今昨明毎先来去][日週月年朝天]|最近|[皆客奥]|お[客母父]")
_PROGRESS = re.compile(
    r"[\s，。、：:,；]|[はがを](?![ぁ-ん])|[はがを](?=[まもほよや])|に着手|まで|已|正式|正在|完成|进入|進入|推迟|推遲|做完|开始|開始|终于|还[没在差]|目前|需要"
    r"|[^\W完](?:[到了]|完(?!成))|の?第[\d一二三四五六七八九十]|[进進]度|[过過]半|的预算|の進捗|の?準備中"
)


def subject(text: str, prefixed: bool) -> str | None:
    text = text[:200]
    return _japanese_subject(text) if _KANA.search(text) else _chinese_subject(text, prefixed)


def _japanese_subject(text: str) -> str | None:
    for match in re.finditer(_JAPANESE, text):
        if not _ROLES.fullmatch(match[1]) and not _NOT_A_NAME.match(match[1]):
            return match[0] if match[2] or "っ" in match[1] else match[1]
    if parent := re.match("お?(祖?[父母])(?:さん)?(?=[はがのも])", text):
        return parent[1]
    bare = re.match(_JAPANESE_BARE, text)
    return bare[1] if bare and not (_ROLES.match(text) or _NOT_A_NAME.match(text)) else None


def _chinese_subject(text: str, prefixed: bool) -> str | None:
    found = re.search(_CHINESE, text)
    if found and found["kin"]:
        return found["kin"] * 2 if len(found["kin"]) == 1 else found["kin"]  # 我爸 is 爸爸
    if found and not _ROLES.search(found[0].removesuffix("老板")):
        return found[0]
    bare = re.match(_BARE, text)
    if bare and not _ROLES.search(text[:4]) and not _NOT_A_NAME.match(text):
        return bare[0]
    return text.split()[0] if prefixed and len(text.split()[0]) <= 4 else None


def context(name: str, text: str) -> str | None:
    before, _, after = text.partition(name)
    role = re.split("[\\s，。、和跟]", before)[-1].removeprefix("我").rstrip("的の叫")
    if _ROLES.search(role) and len(role) <= 10:
        return role
    said = re.match(r"是(?:我的?)?([^\s，。]{2,15})", after)
    return said[1] if said else None


def project(text: str) -> str:
    """What stands before the first word of progress, as 数据迁移 does in 数据迁移完成了七成."""
    text = (
        re.sub(
            r"^(?:[和跟]\w{2,3}把|今[期年]の目標は|正在做?|我们|我們|今年的目标是|开始|继续|计划|打算|准备)",
            "",
            text,
        )
        or text
    )
    stop = _PROGRESS.search(text, 2)
    return text[: stop.start()] if stop else text


def nouns(text: str) -> list[str]:
    """The short runs that grammar marks off: by kana in Japanese, by small words in Chinese."""
    if _KANA.search(text):
        runs = re.findall(f"[ァ-ヶー]{{3,10}}|{_HAN}{{2,4}}(?=[はがをにのでとも、。\\s]|$)", text)
    else:
        runs = [run for run in re.split(f"[{_BETWEEN_NOUNS}]|(?!{_HAN}).", text) if 2 <= len(run) <= 4]
    return [run for run in runs if not _NOT_A_NAME.match(run)]
