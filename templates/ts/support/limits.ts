// The limits that helpers share with the interpreter. A generated module gets the values of those that it needs.

import { LIBRARY_VIEW } from "../../../generator/emit/library.ts";

const { wide, instant, duration, months, maxDepth, maxBytes } = LIBRARY_VIEW;

export const WIDE_DIGITS = wide.digits;
export const WIDE_PLACES = wide.places;
export const WIDE_MAGNITUDE = wide.magnitude;
export const POWER_DIGITS = wide.powerDigits;
export const POWER_REACH = wide.pastReach;
export const TOO_LARGE = wide.tooLarge;
export const FIRST_INSTANT_MS = instant.min;
export const LAST_INSTANT_MS = instant.max;
export const MAX_DURATION_MS = duration.max;
export const MAX_MONTHS = months.max;
export const MAX_NESTING = maxDepth;
export const MAX_FILE_BYTES = maxBytes;
