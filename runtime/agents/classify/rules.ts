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
  /** What can follow any error, such as advice. It decides only where no firm rule decides any message. */
  readonly weak?: true;
}

const pattern = String.raw;

const NOT_YET = pattern`(?<!(?:n't|\b(?:not|yet|never|almost|nearly|to|you'll|will))\s)`;
const SPENT = pattern`(?:(?=[redhsu])${NOT_YET}(?:reached|exceeded|exceed\b|exhausted|depleted|used up|hit\b|spent\b))`;
/** Says of an amount, named before it, that none is left. */
const GONE = pattern`(?:${NOT_YET}(?:exhausted|depleted|consumed|drained|used up|(?:run|ran) out|maxed out)|(?:is|are|been|was|were)(?: (?:all|fully))? (?:spent|used|gone|empty|zero|0)(?!\.?\d|[\w%]|\s(?:to|for|by|as|in|when)\b))`;
const UNIT = "(?:second|minute|min|hour|day|week|month)";
const IS = "(?: (?:has|have|had|was|were|is|are|been|now|already|all|fully|completely|currently)){0,3}";
const PERIOD = pattern`(?:hourly|daily|weekly|monthly|annual|(?:\d{1,3}|five|seven) (?:hours?|h|days?|d))`;
const ALLOWANCE = pattern`(?:usage|session|plan|account|subscription|organi[sz]ation|workspace|team|tier|trial|key|requests?|messages?|opus|sonnet|${PERIOD}(?: \w{1,12})?)`;
const MONEY = "(?:spend(?:ing)?|billing|credit|budget|cost|payment)";
const FUNDS = "(?:credits?|balance|funds|wallet)";
/** What an allowance is counted in, and the words that may come before it. */
const COUNTED = "(?:tokens|requests|messages|calls|prompts|completions|queries|usage|allowance|allocation)";
const QUALIFIED = pattern`(?: (?:your|the|of|any|available|remaining|account|api|prepaid|ai|extra|free|included|premium|fast|chat|${PERIOD})){0,4}`;
const NONE_LEFT = pattern`(?:${NOT_YET}(?:(?<!\d\s)out of|used (?:up|all)|exhausted|consumed all|maxed out)|\bno (?:more|remaining))`;
/** A stretch of time or a plan, which tells an allowance from the size of one request. */
const RENEWED = pattern`(?:today|(?:per|this|the|each|a|current) (?:billing )?(?:${UNIT}|cycle|period)|(?:your|this|the)(?: \w{1,12})? (?:plan|tier|subscription|account))`;
const PROVIDER = "(?:api|server|service|model|provider|backend|upstream|endpoint|deployment|gateway|engine|system)s?";
const LOCAL = "(?:size|upload|memory|heap|stack|recursion|depth|cpu time|overhead|thread|process|file|watch)";
const SOURCE_FILE = pattern`¶[\w./@-]{1,200}\.[a-z]{1,6}`;
const SECRET = pattern`(?:api key|(?:access|auth|oauth|bearer|refresh|session|security|api|authentication) token|credentials?|jwt|login|oauth session)`;

/** An HTTP status, where the text marks the number as one: not a line number, a count or part of an id. */
const status = (codes: string): string =>
  pattern`(?:(?:status|code|error|http|http/[\d.]{1,3}|response|returned|responded with|(?:received|got)(?: an?)?|failed with|rejected)["':=(\[\s]{1,5}|¶|[(\[]|:\s(?=\d{3}\s[{-]))(?:${codes})(?![\w%/]|[.,:-]\d|\s(?:tokens|ms|bytes|lines|files|tests|passed|passing|failed|items|records|rows|results|entries|packages|errors|warnings|problems)\b)`;

/** Both, in either order, in one sentence. */
const near = (one: string, other: string): string => pattern`\b(?:${one})…(?:${other})|\b(?:${other})…\b(?:${one})`;
const REFUSED = pattern`\b(?:fail|error|invalid|reject|refus|den(?:y|ied)|expire|revoke|disable|deactivate|suspend|missing|require|need|unable|cannot|not\b|no longer|on hold)|n't\b`;

export const RULES: readonly Rule[] = [
  // These two come first: tests, compilers and stack traces quote errors that no provider has sent.
  {
    name: "tool-output",
    class: "other",
    patterns: [
      pattern`¶(?:(?:failed|error)\s\S{1,200}\.py::|-{3}\s(?:fail|pass)|fail\s\S{1,200}[/._]|not ok\s\d|(?:fail|error):\stest)|\s\.{3}\s(?:failed|fail|ok)(?=¶|$)`,
      pattern`[✗✘×✕✖✓✔●]\s(?:should|it|returns|shows|throws|rejects|handles|retries|when)\b|[✗✘×✕✖✓✔][^¶]{1,200}\s\(?[\d.]{1,12}\s?ms\)?(?<!\b(?:in|after)\s[\d.]{1,12}\s?ms)(?=¶|$)|●[^¶]{1,200}\s›\s`,
      pattern`assertion (?:error|failed)|\bassert(?:\s\S{1,80}\s[=!]=|_?(?:eq|equal|raises|throws))|\bexpect\(|¶expected:?\s["'\d]|\bexpected\b…\b(?:received:|actual:|but (?:got|was)|to (?:equal|be|throw|contain)\b)`,
      pattern`\b\d{1,6}\s(?:(?:tests?\s)?failing|passed,\s\d{1,6}\sfailed|errors?\sgenerated)\b|(?:¶|tests?:?\s|=\s)\d{1,6}\sfailed\b|test result:|\d\sexamples?,\s\d|¶ran\s\d{1,6}\stests?\b|tests run:\s\d`,
      pattern`${SOURCE_FILE}(?::\d{1,6}:\d{1,4}\b|\(\d{1,6},\d{1,4}\)|:\d{1,6}:\s(?:error|warning|note):)|error(?:\[e\d{4}\]|\s(?:ts|cs)\d{4})`,
      "cannot (?:find (?:name|module|symbol)|import name|read propert)|' is not defined|is not a (?:function|constructor)|has no attribute|no module named|undefined (?:reference|method|variable)|undeclared",
      pattern`(?:relation|column|table) "\w{1,80}" does not exist|¶(?:\$ )?git (?:commit|checkout|merge|push)\b|overloaded (?:function|method|operator)|call (?:of|to) overloaded`,
    ],
  },
  {
    name: "source-code",
    class: "other",
    weak: true,
    patterns: [
      pattern`¶traceback \(most recent|¶(?:throw new|raise|except|catch|import|const|def|class)\s[\w.({]{1,80}(?:\(|:(?=\s|¶|$)|\s=)`,
    ],
  },
  {
    name: "server-throttle",
    class: "transport",
    patterns: [
      "(?<!extra usage, )not (?:your|a) (?:usage|plan|rate) limit",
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
      pattern`(?:dis[ck]|storage|file system|cpu|memory|inode|block|file|mailbox|volume) quota|edquot|no space left|disk full|(?:cannot|could not) (?:create|write to) (?:directory|file)|(?:errno|os error) (?:122|69)\b`,
      pattern`(?:¶(?:cp|mv|dd|tar|tee|touch|mkdir|rsync):|\b(?:write|open|close|mkdir)\s/)[^¶]{0,200}quota exceeded|write error: quota exceeded|quota exceeded error…(?:storage|set item)|exceeded quota:\s[\w-]{1,63},\srequested`,
      pattern`\b${LOCAL} limit${IS} ${SPENT}|${SPENT}…\b${LOCAL} limit|\b(?:retry|error|time|performance|size|bundle|memory|frame) budget|budget [\d.]{1,9} [km]b`,
      pattern`\boom\b|message larger than max|insufficient funds for (?:gas|transfer)`,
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
      "(?:input|prompt|message|conversation)…exceeds?…(?:token limit|maximum (?:length|number of tokens))",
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
      pattern`${FUNDS}(?: (?:of|for|on)…)?${IS} (?:${GONE}|not sufficient)|${NONE_LEFT}${QUALIFIED} ${FUNDS}`,
      pattern`(?:(?<![\d.,])0|\bzero|\bno) ${FUNDS} (?:left|remain|available)|${FUNDS}:? none (?:left|remain)|(?:negative|zero) (?:account )?balance|not enough…(?:in|on) your (?:balance|account)`,
      "(?:credits?|balance)(?: is| are)? required|can only afford|(?:payment|invoice|account|bill)(?: is)? (?:past due|overdue|unpaid|delinquent)|unpaid (?:invoice|bill)",
      "end of your(?: free)? (?:trial|plan|subscription)|(?:not active|inactive|suspended|disabled|paused)…(?:billing|payment)",
    ],
  },
  {
    name: "spend-limit",
    class: "quota",
    patterns: [
      `${MONEY}(?: (?:hard|soft))? (?:limit|cap|threshold|ceiling)s?(?: (?:of|for)…)?${IS} ${SPENT}`,
      `${SPENT}…(?:${MONEY}(?: (?:hard|soft))? (?:limit|cap|threshold|ceiling)|max(?:imum)? ${MONEY})`,
      pattern`budget(?: of…)?${IS} ${SPENT}|exceeded budget|(?:${SPENT}|exceeds) (?:your|its|their)…budget|over budget`,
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
      pattern`\b(?:you|your|account|workspace|plan)\b…(?:${NONE_LEFT}|\bno(?= ${COUNTED} (?:left|remaining)))${QUALIFIED}(?: [a-z]{1,12})? ${COUNTED}\b|maxed out your`,
      `${NONE_LEFT}${QUALIFIED} (?:usage|allowance|allocation|${COUNTED}…${RENEWED})|${NONE_LEFT} (?:free|premium|included|${PERIOD}) ${COUNTED}`,
      `(?:usage|allowance|allocation|free tier|(?:your|${PERIOD})…${COUNTED})(?: (?:of|for|on)…)?${IS} ${GONE}`,
      `${SPENT}…(?:max(?:imum)?|limit|number) (?:number )?of…${COUNTED}…${RENEWED}|(?:limit|cap|${COUNTED})…${RENEWED}${IS} ${SPENT}`,
      "usage is (?:capped|paused|blocked)|until your (?:usage|limit|quota|allowance) (?:resets|renews)|(?:not|n't) include (?:extra )?usage",
      pattern`(?:used|consumed|reached) 100% of your|usage limit is set to \$0|usage limit error|usage not included|with your chatgpt plan, upgrade`,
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
      pattern`quotas?(?: (?:of|for|on)…)?${IS} ${GONE}|\bno quota (?:left|remain|available)|quota (?:limit|metric) '[^'¶]{1,120}' ${SPENT}`,
    ],
  },
  {
    name: "overloaded",
    class: "transport",
    patterns: [
      pattern`(?:high|heavy) (?:volume|usage)|\bno (?:available|healthy) ${PROVIDER}|\bno ${PROVIDER} (?:are )?available|model${IS} (?:loading|not ready|warming up)`,
      "overload(?:ed|ing)|(?:at|over|insufficient|out of) capacity|capacity (?:limits?|constraints?|issues?|exceeded)",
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
      pattern`(?:requests|messages|you're going|you are going)(?: are)? too (?:quickly|fast|frequent)|rate increased too|limited to \d[\d,]{0,12}…(?:/|per) ${UNIT}`,
      "(?:triggered|ran into|encountered)…rate limit|(?:due to|because of) (?:rate limiting|throttling)",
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
      pattern`(?:provided|your|the) (?:token|key)${IS} (?:malformed|invalid|expired|revoked|deactivated|deleted)|(?:unrecogni[sz]ed|unknown) ${SECRET}|${SECRET}…(?:deactivated|deleted|incorrect|only authorized)`,
      pattern`\bauth(?:orization)? (?:error|fail)|auth(?:orization|entication)? header…(?:missing|invalid|required)|(?:missing|invalid|\bno)…auth(?:entication|orization)\b|authentication…not supported`,
      "(?:could not|cannot|unable to|failed to)…(?:find|determine|get|obtain)…credentials|(?:your|login) session(?: has)? expired|must (?:be )?(?:log|sign)(?:ged|ed)? in|invalid_client|token exchange failed",
    ],
  },
  {
    name: "access-denied",
    class: "auth",
    patterns: [
      "(?:organi[sz]ation|account|workspace|subscription)(?: has| is| was)(?: been)? (?:disabled|suspended|deactivated|banned|terminated|blocked|locked)",
      "permission_(?:denied|error)|permissiondeniederror|access denied exception|¶access denied|oauth org not allowed",
      pattern`(?:caller|key|account|organi[sz]ation) does not have (?:permission|access)|not authorized|(?:¶|403 |: )forbidden`,
      status("401|403"),
      "(?:do not|don't) have access to…model|(?:organi[sz]ation|account) must be verified|missing scopes?|insufficient (?:scopes?|permissions for this)",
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
      pattern`(?:not|n't|failed to) (?:respond|answer|reply|complete|finish) (?:in time|within)|\bno (?:response|reply|answer|data|output)…(?:after|for|within|in) \d|gave up waiting|deadline (?:has )?(?:expired|passed|elapsed)`,
      pattern`${SPENT}…time limit|time limit${IS} ${SPENT}`,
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
      pattern`${PROVIDER}${IS} (?:unavailable|down\b|unreachable|offline|not (?:responding|reachable)|(?:experiencing|having) (?:\w{1,12} )?(?:issues|problems|trouble|difficulties|an outage))`,
      "(?:for|under|undergoing|scheduled) maintenance|(?:wrong|error|problem|issue) on our (?:end|side)|an internal error|upstream request fail",
    ],
  },
  {
    name: "network",
    class: "transport",
    patterns: [
      pattern`\be(?:connreset|connrefused|connaborted|notfound|ai_again|hostunreach|netunreach|netdown|netreset|hostdown|pipe|proto)\b|und_err_`,
      `(?:connection|socket|stream|websocket)${IS}(?: unexpectedly| forcibly)? (?:lost|dropped|reset|refused|closed|aborted|error|failed|failure|terminated|disconnected|interrupted|ended|hang up)`,
      "(?:network|transport|proxy|dns|tls|ssl|protocol) (?:error|failure|is (?:unreachable|down))|closed the connection|goaway|fetch failed|failed to fetch|refused the connection",
      "error sending request|error (?:while reading the server|decoding) response|other side closed|premature close|broken pipe",
      "unexpected eof(?! while (?:parsing|looking))|: eof\\b|no such host|no route to host|no internet|name resolution|getaddrinfo|server disconnected",
      "certificate (?:verif|error|has expired)|self signed cert|unable to (?:get local issuer|verify the first)|handshake fail",
      "went to sleep (?:mid|before)|api error: terminated",
      "(?:closed|reset|dropped) (?:the )?connection|connection (?:force closed|attempts failed)|connect error|name or service not known|(?:host|network)(?: is)? unreachable",
      "(?:response|stream|body|reply)…(?:ended (?:prematurely|early|unexpectedly)|cut (?:off|short))|incomplete (?:chunked )?read|empty reply|rst_stream|net::err_|(?:you are|you're|to be) offline",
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
      "check your plan and billing|(?:add|buy|purchase)(?: more)? (?:credits|funds)|(?:top up|recharge) (?:your|to)|please recharge",
      "(?:your|usage) limits? (?:will )?resets? (?:at|in|on)|¶retry after:|¶rate limit(?=¶|$)",
    ],
  },
  // The rest know no phrase: they go by a subject near a word for its trouble.
  {
    name: "allowance-words",
    class: "quota",
    weak: true,
    patterns: [
      near(
        pattern`(?:your|${PERIOD})(?: [\w']{1,12}){0,2} (?:limit|cap|points|credits?|balance|plan)s?\b|quota|allowance|entitlement`,
        pattern`${NOT_YET}(?:exceeded|exhaust|deplet|reached|used up|insufficient|(?:ran|run) out|too low)`,
      ),
      `limits?${IS} ${SPENT}…(?:${RENEWED}|this organi[sz]ation|try again|upgrade)|(?:draw|billed) from your extra usage`,
    ],
  },
  {
    name: "credential-words",
    class: "auth",
    weak: true,
    patterns: [
      near(
        pattern`${SECRET}|(?:session|id) token|oauth|authenticat|authori[sz]|(?:sign|log) in\b|your (?:account|organi[sz]ation)`,
        REFUSED,
      ),
      pattern`\b(?:key|token|session)${IS} (?:disabled|revoked|deactivated|expired)`,
    ],
  },
  {
    name: "waiting-words",
    class: "timeout",
    weak: true,
    patterns: [
      near("request|response|stream|call|api", "stalled|too long to"),
      pattern`time out\b(?!["']?\s?[=:]|\(| ?(?:option|flag|value|setting|param))`,
      "no (?:response|reply) from",
    ],
  },
  {
    name: "connection-words",
    class: "transport",
    weak: true,
    patterns: [
      near(
        pattern`connection|socket|stream|network|proxy|gateway|upstream|dns\b|tls\b|ssl\b|(?:the|a) response|request ended`,
        pattern`\b(?:fail|refus|lost|clos(?:ed|ing)|ended|dropp|abort|interrupt|malformed|unreadable|truncated|incomplete|never arrived|without|unavailable)`,
      ),
      near(PROVIDER, "temporar(?:y|ily)|unavailable|outage|unhealthy|degraded"),
    ],
  },
];
