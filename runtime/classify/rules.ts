/**
 * What providers' errors look like. Within one message the first rule that matches decides.
 *
 * A pattern is a regular expression that ignores case. A space in it stands for a space, "_", "-" or nothing, so
 * "rate limit" also finds `rate_limit` and `RateLimit`; "…" stands for up to 50 characters of the same sentence.
 * Every repetition is bounded, which keeps matching linear in the length of the text.
 */

export type ErrorClass = "quota" | "auth" | "timeout" | "transport" | "other";

export interface Rule {
  /** Stored with a park, so a name must keep its meaning. */
  readonly name: string;
  readonly class: ErrorClass;
  readonly patterns: readonly string[];
  /** Advice that can follow any error. It decides only where no other rule matches anything. */
  readonly weak?: true;
}

const pattern = String.raw;

const NOT_YET = pattern`(?<!(?:n't|\b(?:not|yet|never|almost|nearly|to|you'll|will))\s)`;
const SPENT = pattern`(?:(?=[redhsu])${NOT_YET}(?:reached|exceeded|exceed\b|exhausted|depleted|used up|hit\b|spent\b))`;
const UNIT = "(?:second|minute|min|hour|day|week|month)";
const IS = "(?: (?:has|have|had|was|were|is|are|been|now|already)){0,3}";
const PERIOD = pattern`(?:hourly|daily|weekly|monthly|annual|(?:\d{1,3}|five|seven) (?:hours?|h|days?|d))`;
const ALLOWANCE = pattern`(?:usage|session|plan|account|subscription|organi[sz]ation|workspace|team|tier|trial|key|requests?|messages?|opus|sonnet|${PERIOD}(?: \w{1,12})?)`;
const MONEY = "(?:spend(?:ing)?|billing|credit|budget|cost|payment)";
const FUNDS = "(?:credits?|balance|funds)";
const SECRET = pattern`(?:api key|(?:access|auth|oauth|bearer|refresh|session|security|api|authentication) token|credentials?|jwt|login|oauth session)`;

/** An HTTP status, where the text marks the number as one: not a line number, a count or part of an id. */
const status = (codes: string): string =>
  pattern`(?:(?:status|code|error|http|http/[\d.]{1,3}|response|returned|responded with|received|got|failed with|rejected)["':=(\[\s]{1,5}|¶|[(\[]|:\s(?=\d{3}\s[{-]))(?:${codes})(?![\w%/]|[.,:-]\d|\s(?:tokens|ms|bytes|lines|files|tests|passed|failed)\b)`;

export const RULES: readonly Rule[] = [
  {
    name: "server-throttle",
    class: "transport",
    patterns: [
      "not (?:your|a) (?:usage|plan|rate) limit",
      "server is temporarily limiting",
      "temporary capacity",
      "no capacity available",
      "model capacity exhausted",
      "spend limit unavailable",
    ],
  },
  {
    name: "local-limit",
    class: "other",
    patterns: [
      "(?:disk|storage|file system|cpu|memory) quota|edquot|no space left",
      "exceeded usd budget|error max (?:budget|turns)|rollout token budget",
      "max(?:imum)?(?: number of)?(?: session)? turns",
    ],
  },
  {
    name: "request-too-large",
    class: "other",
    patterns: [
      "(?:prompt|input|conversation|request|payload|request entity|message)(?: is| was)? too (?:long|large)",
      `context (?:limit|window|length|size)${IS} (?:${SPENT}|full)`,
      "(?:exceed(?:s|ed)?|reached|hit|out of room in)…context (?:limit|window|length|size)",
      "maximum context length|output token (?:maximum|limit)|credits required for…context",
    ],
  },
  {
    name: "credits",
    class: "quota",
    patterns: [
      pattern`(?:out of|insufficient|not enough|no more|no remaining|used (?:up )?all|exhausted|depleted|exceeded)(?: (?:your|the|of|available|account|usage|api|prepaid|ai|free|g1|included|monthly)){0,4} ${FUNDS}`,
      pattern`${FUNDS}${IS} (?:too low|insufficient|exhausted|depleted|used up|empty|negative|expired|run out|not enough)`,
      pattern`\bno credits?\b|(?:not|n't) have (?:any|enough|sufficient) ${FUNDS}|(?:requires?|needs?) more credits|credits required`,
      "payment required|billing error|billing not active|in arrears|arrearage|overdue (?:payment|invoice|balance)",
      "(?:trial|subscription|plan)(?: has)? (?:ended|expired|lapsed)",
      "余额不足|欠费",
    ],
  },
  {
    name: "spend-limit",
    class: "quota",
    patterns: [
      `${MONEY}(?: (?:hard|soft))? (?:limit|cap)s?${IS} ${SPENT}`,
      `${SPENT}…${MONEY}(?: (?:hard|soft))? (?:limit|cap)`,
      pattern`budget(?: of…)?${IS} ${SPENT}|exceeded budget|${SPENT} (?:your|its|their)…budget|over budget`,
    ],
  },
  {
    name: "usage-limit",
    class: "quota",
    patterns: [
      pattern`${ALLOWANCE} (?:limit|cap)s?(?: for (?:\S{1,40} ){1,4}?)?${IS} ${SPENT}`,
      pattern`\b${SPENT} (?:your|their)(?!…rate limit)…(?:limit|cap\b|allowance|allocation|capacity)`,
      pattern`\b(?:${SPENT}|would exceed|over) (?:the|its|an?|your)…${ALLOWANCE} (?:limit|cap\b)`,
      pattern`(?:¶|[:·•∙■✕] )limit ${SPENT}|limit ${SPENT}(?:\s[·∙]|.{0,60}\b(?:resets?|upgrade|credits)\b)`,
      `(?:allowance|allocation|usage)${IS} (?:exceeded|exhausted|depleted|used up|disabled)`,
      "(?:out of|used (?:up )?all(?: of)?(?: your)?|used up your)(?: (?:extra|free|included|daily|weekly|monthly|premium)){0,2} (?:usage|messages|requests|allowance|allocation)",
      pattern`used 100% of your|usage limit is set to \$0|usage limit error|usage not included|with your chatgpt plan, upgrade`,
      "(?:用量|使用|额度)上限|额度(?:不足|已用)",
    ],
  },
  {
    name: "quota-exceeded",
    class: "quota",
    patterns: [
      `quotas?(?: limit)?(?: for…)?${IS} ${SPENT}`,
      pattern`(?:${SPENT}|exceeds?|out of|insufficient|not enough|no remaining|\bover\b)…quota(?! ?error)`,
      pattern`quota will reset|have no quota|quota used(?![:\s]{1,2}\d)`,
    ],
  },
  {
    name: "overloaded",
    class: "transport",
    patterns: [
      "overloaded|(?:at|over|insufficient|out of) capacity|capacity (?:limits?|constraints?|issues?|exceeded)",
      "high (?:demand|load|traffic)|heavy (?:load|traffic)|(?:server|service|model|system)s?(?: is| are)?(?: too| currently)? busy",
      status("529"),
    ],
  },
  {
    name: "rate-limit",
    class: "quota",
    patterns: [
      pattern`rate limits?(?: (?:of|for)…)?${IS} (?:${SPENT}|error|exception)|rate limited|(?:error|reason|code|type)["':=\s]{1,5}rate limit\b`,
      pattern`(?:${SPENT}|exceeds?)…rate limit|(?:due to|because of) (?:a )?rate limit`,
      "too many (?:concurrent )?requests|too many tokens(?:,| per)|(?:tpm|rpm|tpd|rpd|concurrency) limit (?:reached|exceeded)",
      `per ${UNIT} limit${IS} ${SPENT}|(?:tokens|requests)(?:/| per )${UNIT}…${SPENT}|model cooldown|are cooling down`,
      `resources?${IS} exhausted|(?:terminal|retryable) quota error`,
      "throttling exception|(?:was|been|being|request) throttled|rate exceeded",
      "请求(?:过于频繁|频率)",
      status("429|402"),
    ],
  },
  {
    name: "credentials",
    class: "auth",
    patterns: [
      pattern`(?:invalid|incorrect|missing|expired|revoked|bad|wrong|\bno|malformed)(?: (?:or|x|valid|expired|missing|invalid|auth|authentication|aws|openai|anthropic)){0,3} ${SECRET}`,
      `${SECRET}…(?:expired|invalid|revoked|not valid|rejected|missing|required|not (?:set|found|provided|configured)|disabled|leaked|could not be refreshed|unavailable|already used|reused)`,
      "(?:invalid|expired) (?:grant|token)\\b|token(?: has| is)? (?:expired|revoked|invalidated)|(?:token|jwt) refresh failed|(?:failed|unable) to refresh…token",
      "(?:missing|must (?:specify|provide|set)|(?:not|n't) provide)…api key|(?:could not|unable to) (?:load|locate|resolve)…(?:credentials|authentication)|api key helper",
      "not (?:logged|signed) in|signed out of|authentication (?:error|fail|required)|(?:failed|unable) to (?:authenticate|log in|sign in)",
      "(?:authentication|authorization) (?:is )?(?:needed|required)|invalid authentication|unauthenticated|not authenticated|unauthori[sz]ed|set an auth method|scope requirement",
    ],
  },
  {
    name: "access-denied",
    class: "auth",
    patterns: [
      "(?:organi[sz]ation|account|workspace|subscription)(?: has| is| was)(?: been)? (?:disabled|suspended|deactivated|banned)",
      "permission_(?:denied|error)|permissiondeniederror|access denied exception|¶access denied|oauth org not allowed",
      pattern`(?:caller|key|account|organi[sz]ation) does not have (?:permission|access)|not authorized|(?:¶|403 |: )forbidden`,
      status("401|403"),
    ],
  },
  {
    name: "unreachable",
    class: "transport",
    patterns: ["(?:unable to|cannot|can't|could not|couldn't|failed to) (?:re)?(?:connect|reach|resolve host)"],
  },
  {
    name: "timeout",
    class: "timeout",
    patterns: [
      pattern`timed out|deadline exceeded|time out (?:error|exception|of|waiting|exceeded|after|while|expired|reached|occurred)`,
      pattern`(?:request|read|connect|connection|idle|stream|gateway|i/o|handshake|headers|body|operation|api|socket|error:|due to|¶) time out\b(?! ?[=(]|["']?: ?\d)`,
      "(?:response|stream) (?:stalled|stopped arriving)|took too long",
      status("408|504|524"),
    ],
  },
  {
    name: "server-error",
    class: "transport",
    patterns: [
      "server error|server side issue|server had an error|bad gateway|(?:service|temporarily|currently) unavailable",
      pattern`internal_error|"api_error"|internal error (?:encountered|has occurred)|status["':\s]{1,4}unavailable`,
      "upstreams? (?:connect )?(?:error|failed)|no healthy upstream|error occurred while processing your request",
      "(?:empty|malformed) response|provider returned error",
      status(pattern`50[0-3]|52\d`),
    ],
  },
  {
    name: "network",
    class: "transport",
    patterns: [
      pattern`\be(?:connreset|connrefused|connaborted|notfound|ai_again|hostunreach|netunreach|netdown|pipe|proto)\b|und_err_`,
      `(?:connection|socket|stream|websocket)${IS}(?: unexpectedly| forcibly)? (?:lost|dropped|reset|refused|closed|aborted|error|failed|failure|terminated|disconnected|interrupted|ended|hang up)`,
      "(?:network|transport|proxy|dns|tls|ssl|protocol) (?:error|failure|is (?:unreachable|down))|closed the connection|goaway|fetch failed|failed to fetch|refused the connection",
      "error sending request|error (?:while reading the server|decoding) response|other side closed|premature close|broken pipe",
      "unexpected eof(?! while (?:parsing|looking))|: eof\\b|no such host|no route to host|no internet|name resolution|getaddrinfo|server disconnected",
      "certificate (?:verif|error|has expired)|self signed cert|unable to (?:get local issuer|verify the first)|handshake fail",
      "went to sleep (?:mid|before)|api error: terminated",
    ],
  },
  {
    // Hides an older provider error that the agent got past.
    name: "program-failure",
    class: "other",
    patterns: [
      pattern`\b(?:type|reference|syntax|range|assertion|key|value|attribute|name|index|import|modulenotfound)error\b`,
      "panic:|panicked at|segmentation fault|out of memory|command not found|no such file or directory",
      pattern`\b(?:build|compilation|tests?) failed`,
    ],
  },
  {
    name: "login-advice",
    class: "auth",
    weak: true,
    patterns: ["(?:run|use) /login|re authenticate|(?:log|sign) in again|please (?:log|sign) in"],
  },
  {
    name: "billing-advice",
    class: "quota",
    weak: true,
    patterns: [
      "check your plan and billing|(?:add|buy|purchase)(?: more)? credits|(?:top up|recharge) your|please recharge",
      "(?:your|usage) limits? (?:will )?resets? (?:at|in|on)|¶retry after:|¶rate limit(?=¶|$)",
    ],
  },
];
