// A new class starts in its teacher's time zone.

const select = document.getElementById("id_time_zone");
const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
if ([...select.options].some(({ value }) => value === timeZone)) select.value = timeZone;
