/** One decision of each example policy, with inputs for it, and the same rule as ZEN and feelin would have it. */
import type { Random } from "../generator/fuzz/values.ts";
import { murmur3 } from "../generator/interpret/murmur.ts";

export type Input = Record<string, unknown>;

export interface Example {
  readonly decision: string;
  input(random: Random): Input;
  /** What a peer cannot say, which plain JavaScript adds to its input. The time counts as the peer's. */
  readonly facts?: Readonly<Partial<Record<"zen" | "feel", (input: Input) => Input>>>;
  /** Named steps, each of which sees those before it. The last is `out`. */
  readonly zen: Readonly<Record<string, string>>;
  readonly feel: string;
}

const hex = (random: Random, length: number): string =>
  random.times(length, length, () => random.int(0, 15).toString(16)).join("");
const uuid = (random: Random): string => [8, 4, 4, 4, 12].map((length) => hex(random, length)).join("-");

const access: Example = {
  decision: "allow",
  input(random): Input {
    const id = uuid(random);
    return {
      user: { id, roles: ["admin", "editor", "viewer"].filter(() => random.chance(0.5)) },
      method: random.pick(["GET", "GET", "GET", "POST", "DELETE"]),
      path: random.pick([`/users/${id}/orders`, `/users/${uuid(random)}/orders`, `/admin/users/${id}`, "/health"]),
      ip: `10.${random.int(18, 25)}.${random.int(0, 255)}.${random.int(1, 254)}`,
    };
  },
  zen: {
    octets: "split(ip, '.')",
    office: "$.octets[0] == '10' and number($.octets[1]) in [20..23]",
    out: `not(contains(path, '/..')) and (('admin' in user.roles and $.office and startsWith(path, '/admin/'))
      or (method == 'GET' and matches(path, '^/users/[^/]+/orders$') and split(path, '/')[2] == user.id))`,
  },
  feel: `{octets: split(ip, "\\\\."), office: octets[1] = "10" and number(octets[2]) in [20..23],
    out: not(contains(path, "/..")) and ((list contains(user.roles, "admin") and office and starts with(path, "/admin/"))
      or (method = "GET" and matches(path, "^/users/[^/]+/orders$") and split(path, "/")[3] = user.id))}.out`,
};

const cart: Example = {
  decision: "total",
  input: (random) => ({
    items: random.times(1, 8, () => ({
      sku: `SKU-${random.int(1, 99_999)}`,
      category: random.pick(["books", "office", "kitchen"]),
      // In steps of 20 cents no discount is a tie, which the peers would round in other ways.
      price: random.int(1, 500) / 5,
      quantity: random.int(1, 12),
    })),
    ...(random.chance(0.5) && { coupon: random.pick(["WELCOME10", "welcome10 ", "SPRING"]) }),
  }),
  zen: {
    subtotal: "sum(map(items, #.price * #.quantity))",
    off: `sum(map(items, round(#.price * #.quantity
      * (#.category == 'books' and #.quantity >= 3 ? 0.15 : #.quantity >= 10 ? 0.1 : 0), 2)))`,
    gift: "len(items) >= 3 ? min(map(items, #.price)) : 0",
    voucher: "upper(trim(coupon ?? '')) == 'WELCOME10' and $.subtotal >= 50 ? round($.subtotal * 0.1, 2) : 0",
    out: "max([0, $.subtotal - $.off - $.gift - $.voucher])",
  },
  feel: `{subtotal: sum(for i in items return i.price * i.quantity),
    off: sum(for i in items return decimal(i.price * i.quantity
      * (if i.category = "books" and i.quantity >= 3 then 0.15 else if i.quantity >= 10 then 0.1 else 0), 2)),
    gift: if count(items) >= 3 then min(items.price) else 0,
    voucher: if matches(coupon, "^ *WELCOME10 *$", "i") and subtotal >= 50 then decimal(subtotal * 0.1, 2) else 0,
    out: decimal(max(0, subtotal - off - gift - voucher), 2)}.out`,
};

const cohortOf = ({ user_id }: Input): Input => ({ cohort: murmur3(`new-checkout:${user_id}`) % 100 });

const flags: Example = {
  decision: "new checkout",
  input: (random) => ({
    user_id: `user-${random.int(1, 1e7)}`,
    app_version: `${random.int(1, 3)}.${random.int(0, 14)}.${random.int(0, 5)}`,
  }),
  facts: { zen: cohortOf, feel: cohortOf },
  zen: {
    parts: "map(split(app_version, '.'), number(#))",
    out: "($.parts[0] > 2 or ($.parts[0] == 2 and $.parts[1] >= 9)) and cohort < 25",
  },
  feel: `{parts: for p in split(app_version, "\\\\.") return number(p),
    out: (parts[1] > 2 or (parts[1] = 2 and parts[2] >= 9)) and cohort < 25}.out`,
};

const ZONES = ["America/New_York", "Europe/Berlin", "Asia/Kolkata"];
const CLOCKS = new Map<unknown, Intl.DateTimeFormat>(
  ZONES.map((timeZone) => [
    timeZone,
    new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "medium" }),
  ]),
);

const wallClock = ({ at, team_zone }: Input): Input => ({
  wall: CLOCKS.get(team_zone)
    ?.format(new Date(String(at)))
    .replace(" ", "T"),
});

const freeze: Example = {
  decision: "deploy",
  input: (random) => ({
    at: new Date(Date.UTC(2027, 0, 1) + random.int(0, 380 * 86_400) * 1000).toISOString().replace(".000", ""),
    env: random.pick(["prod", "prod", "prod", "staging"]),
    team_zone: random.pick(ZONES),
    hotfix: random.chance(0.1),
  }),
  facts: { feel: wallClock },
  zen: {
    local:
      "{day: d(at).tz(team_zone).format('%Y-%m-%d'), weekday: d(at).tz(team_zone).weekday(), hour: d(at).tz(team_zone).hour()}",
    team: `$.local.day in ['2027-01-01', '2027-03-26', '2027-07-05'] ? 'holiday'
      : $.local.weekday > 5 or ($.local.weekday == 5 and $.local.hour >= 12) ? 'weekend'
      : $.local.hour in [9..15] ? 'at work' : 'out of hours'`,
    out: `env == 'staging' ? {allowed: true, reason: 'staging is never frozen'}
      : hotfix ? {allowed: true, reason: 'a hotfix may always go'}
      : d(at).timestamp() in [1829080800000..1830520800000) ? {allowed: false, reason: 'year-end freeze'}
      : $.team == 'at work' ? {allowed: true, reason: 'the team is at work'} : {allowed: false, reason: $.team}`,
  },
  feel: `{local: date and time(wall),
    team: if string(date(local)) in ("2027-01-01", "2027-03-26", "2027-07-05") then "holiday"
      else if local.weekday > 5 or (local.weekday = 5 and local.hour >= 12) then "weekend"
      else if local.hour in [9..15] then "at work" else "out of hours",
    out: if env = "staging" then {allowed: true, reason: "staging is never frozen"}
      else if hotfix then {allowed: true, reason: "a hotfix may always go"}
      else if at >= "2027-12-17T22:00:00Z" and at < "2028-01-03T14:00:00Z" then {allowed: false, reason: "year-end freeze"}
      else if team = "at work" then {allowed: true, reason: "the team is at work"} else {allowed: false, reason: team}}.out`,
};

const loan: Example = {
  decision: "verdict",
  input: (random) => ({
    amount: random.int(1e6, 9e7) / 100,
    months: random.pick([12, 36, 60, 120, 180, 360, random.int(6, 360)]),
    score: random.int(550, 850),
    income: random.int(2e6, 3e7) / 100,
  }),
  zen: {
    rate: "(score >= 740 ? (months <= 60 ? 0.0549 : 0.0625) : score >= 660 ? 0.09 : 0.12) / 12",
    payment: "round(amount * $.rate / (1 - 1 / (1 + $.rate) ^ months), 2)",
    tax: `income <= 12000 ? income * 0.1 : income <= 48000 ? 1200 + (income - 12000) * 0.12
      : income <= 100000 ? 5520 + (income - 48000) * 0.22 : 16960 + (income - 100000) * 0.24`,
    share: "$.payment / ((income - $.tax) / 12)",
    out: "$.share <= 0.28 ? 'approve' : $.share <= 0.36 ? 'review' : 'decline'",
  },
  feel: `{rate: (if score >= 740 then (if months <= 60 then 0.0549 else 0.0625) else if score >= 660 then 0.09 else 0.12) / 12,
    payment: decimal(amount * rate / (1 - 1 / (1 + rate) ** months), 2),
    tax: if income <= 12000 then income * 0.1 else if income <= 48000 then 1200 + (income - 12000) * 0.12
      else if income <= 100000 then 5520 + (income - 48000) * 0.22 else 16960 + (income - 100000) * 0.24,
    share: payment / ((income - tax) / 12),
    out: if share <= 0.28 then "approve" else if share <= 0.36 then "review" else "decline"}.out`,
};

export const EXAMPLES: Readonly<Record<string, Example>> = { access, cart, flags, freeze, loan };
