"""Ordinary cron lines, read as cron reads them.

APScheduler's own reading differs: there 0 is Monday, 7 is an error, and a day of the month and a weekday must
both match.
"""

import re
from datetime import datetime

from cronsim import CronSim, CronSimError

_NAMED = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


def after(line: str, moment: datetime) -> datetime:
    """The next time by the clock on the wall, which makes an hour that comes twice count once.

    Raises ValueError, saying what is wrong with the line.
    """
    line = _NAMED.get(line.strip().lower(), line.lower())
    if len(line.split()) != 5:  # cronsim would take a sixth for seconds
        raise ValueError("a cron line has five fields: minute, hour, day, month and weekday")
    # cronsim knows names by three letters only, and its `sun` is 0 even at the end of a range.
    line = re.sub(r"([a-z]{3})[a-z]+", r"\1", line).replace("-sun", "-7")
    try:
        times = CronSim(line, moment.astimezone().replace(tzinfo=None))
    except CronSimError as error:
        raise ValueError(str(error).lower()) from None
    for wall in times:
        if wall.timestamp() > moment.timestamp():
            return datetime.fromtimestamp(wall.timestamp()).astimezone()
    raise ValueError("that day never comes")
