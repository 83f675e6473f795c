// Puts the times of kit.html into the visitor's own zone, with the zone that they were given in beside them.

const LOCAL = new Intl.DateTimeFormat(undefined, {
  weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short",
});

export function localise(root) {
  for (const time of root.querySelectorAll("time[data-offset]")) {
    const moment = new Date(time.dateTime);
    if (moment.getTimezoneOffset() !== -Number(time.dataset.offset)) {
      time.textContent = `${LOCAL.format(moment)} (${time.dataset.beside})`;
    }
  }
}
