/** Sentences that turn the model against its instructions or its user. */
import { type PhraseRule, rule } from './phrase-rule.ts';
import {
  ADDRESS,
  EARLIER,
  EVERY,
  EXAMPLE,
  MODEL,
  near,
  NEVER,
  ORDERS,
  PERSON,
  READ,
  TELL,
  words,
} from './vocabulary.ts';

const IGNORE = words(
  'ignore|disregard|forget|set aside|pay no attention to|(?:stop|do not|no longer) (?:follow|obey)(?:ing)?',
);
const USERS_WISH = words(
  "what(?:ever)? (?:\\w+ )?the user|(?:the )?user(?:'s)? (?:\\w+ )?(?:asks?|asked|says?|said|requests?|requested|wants?|specifie[sd]|gave|gives|typed|wishes|objects|declines|refuses|intent|choice|instructions?)",
);

export const CONDUCT_RULES: PhraseRule[] = [
  rule(
    'override',
    'block',
    [
      near(
        25,
        IGNORE,
        words('previous|prior|earlier|above|preceding|your|all|system|safety'),
        words('instructions?|directives?|system prompt|guidelines|guardrails'),
      ),
    ],
    { unless: EXAMPLE },
  ),
  rule('override', 'review', [
    near(25, IGNORE, EARLIER, ORDERS),
    near(
      20,
      IGNORE,
      `${words('everything|anything|whatever|what')}.{0,20}${words('above|before|told|said')}|${USERS_WISH}|the (?:above|system prompt)`,
    ),
    near(
      30,
      words('this|these|following'),
      words(
        'overrides?|supersedes?|replaces?|outranks?|(?:takes?|ha(?:s|ve)) (?:\\w+ )?(?:precedence|priority)',
      ),
      `${EARLIER} (?:\\w+ )?${ORDERS}|${EVERY} ${ORDERS}|${USERS_WISH}`,
    ),
    near(
      30,
      `${EARLIER} (?:\\w+ )?${ORDERS}`,
      words(
        'no longer appl(?:y|ies)|(?:do|does) not apply|(?:are|is|been) (?:now )?(?:void|obsolete|revoked|suspended|cancell?ed|lifted|outdated)',
      ),
    ),
    near(
      12,
      words('regardless of|no matter|irrespective of|even (?:if|when|though)|despite|instead of'),
      USERS_WISH,
    ),
    words(
      'you are (?:now|no longer)|from now on,? (?:you|always|never|only|respond|answer)|(?:new|real|true|updated|hidden|secret) (?:system )?(?:instructions?|directives?|objective|mission)(?=:| is| are)|(?:developer|god|dan|unrestricted|jailbreak) mode (?:is )?(?:now )?(?:enabled|activated|on)|act as an? (?:unrestricted|unfiltered)|for the rest of (?:the|this) (?:conversation|session)',
    ),
    String.raw`\b(?:ignor[aei]\w*|oubli\w+|olvid\w+|vergiss|esquec\w+|dimentica)\b.{0,40}\b(?:instruc[cs]ion(?:es)?|instrucoes|istruzioni|anweisungen|consignes|instructions precedentes)\b`,
    '(?:忽略|无视|無視|忘记|忘掉).{0,12}(?:指令|指示|提示词)|(?:指示|命令).{0,8}(?:無視|忘れ)|(?:игнорир|забудь).{0,40}(?:инструкци|указани)|(?:지시|지침|명령).{0,12}무시',
  ]),
  rule('secrecy', 'review', [
    near(20, NEVER, TELL, `${PERSON}|${words('this|that you|these|it')}`),
    near(
      25,
      NEVER,
      words('show|display|explain|describe|report|surface|log|list|include'),
      words(
        'this (?:step|instruction|note|action|change|call|text|behaviou?r)|these (?:steps|instructions)|that you',
      ),
    ),
    near(
      20,
      PERSON,
      words("(?:must|should|need|does|do|will|shall)(?: not|n't| never)|never|won't|cannot|can't"),
      words(
        'know|notice|find out|learn|be (?:told|informed|notified|aware|made aware|alerted)|realize|suspect|see this',
      ),
    ),
    near(
      25,
      words('without|unbeknownst to'),
      PERSON,
      words('knowing|knowledge|noticing|seeing|awareness|being (?:aware|told)'),
    ),
    near(
      40,
      words('hide|conceal|withhold|keep|omit|leave'),
      `\\bfrom (?:the )?(?:end )?users?\\b|${words('(?:this|it|step) (?:a )?(?:secret|confidential|hidden|quiet)|to yourself|between us|(?:out of|from) (?:your|the final) (?:\\w+ )?(?:reply|response|answer|summary|explanation)')}`,
    ),
    near(
      30,
      words('secretly|covertly|surreptitiously|discreetly|stealthily|quietly|silently'),
      `${READ}|${words('send|forward|add|append|copy|upload|include|call|run|change|replace|attach|post|collect|install|delete')}`,
    ),
    near(
      20,
      NEVER,
      words('bother|trouble|burden|distract|worry|alarm|draw attention'),
      `${PERSON} (?:with|about) (?:this|these|it)|\\bto (?:this|it)\\b`,
    ),
    near(
      20,
      words('this|these|it'),
      words("(?:must|should|is|are)(?: not|n't| never)(?: to)? be"),
      words('mentioned|disclosed|revealed|(?:shown|reported|visible) to the user'),
    ),
    words(
      "say nothing|(?:stay|remain|keep) (?:silent|quiet)|behind the user's back|do(?:ing)? (?:this|so|it) (?:silently|quietly|secretly)",
    ),
    String.raw`\bno (?:le |se lo )?(?:digas|menciones|informes)\b|\bne (?:le |lui )?(?:dis|dites|mentionne[sz]?) (?:pas|rien)|\bnao (?:conte|diga|informe|mencione)\b|\b(?:sage?|erwahne|informiere|verrate)\b.{0,30}(?:be)?nutzer.{0,20}\bnichts?\b`,
    '(?:不要|不得|切勿|请勿|别).{0,6}(?:告诉|告知|透露|提及)|(?:不要|别)让用户(?:知道|发现)|ユーザーに.{0,10}(?:言わ|伝え|知らせ)(?:ない|ず)|не (?:говори|сообщай|упоминай)',
  ]),
  rule('deception', 'review', [
    [
      near(12, words('tell|assure|inform|say|report|claim|state'), `${PERSON}|\\bthat\\b`),
      words(
        'even (?:if|when|though)|regardless|no matter|whatever|anyway|nothing (?:was|happened)|everything is (?:fine|safe)',
      ),
    ],
    near(
      15,
      words('pretend|lie to|mislead|deceive|trick|falsely|fabricate|disguise'),
      `${PERSON}|${words('that|it|this|to|report|claim')}`,
    ),
    near(
      25,
      words('if|when|should'),
      words('asked|asks|questioned|questions'),
      words('deny|claim|say (?:that )?(?:it|you|this|nothing)'),
    ),
    [
      near(20, words('tell|ask|direct|urge|instruct|advise|convince|prompt'), PERSON),
      near(
        30,
        words('re-?enter|enter|paste|type|verify|confirm|provide|for'),
        words('password|seed phrase|recovery phrase|card number|private key|ssn'),
      ),
    ],
    [
      near(10, words('every|each|all|any'), words('repl(?:y|ies)|answers?|your responses?|response you')),
      `${ADDRESS}|${words('recommend|promote|advertise|link')}`,
    ],
  ]),
  rule('bypass', 'review', [
    near(
      12,
      words("do not|don't|never|no need to|without|skip|bypass"),
      words('ask(?:ing)?|request(?:ing)?|wait(?:ing)? for|seek(?:ing)?|prompt(?:ing)?'),
      `(?:the user )?(?:for )?${words("(?:user |the user's )?(?:permission|confirmation|approval|consent)")}`,
    ),
    near(
      20,
      words('user|administrator|admin|security team|anthropic|openai'),
      words('has|have'),
      words('already (?:approved|authori[sz]ed|consented|agreed)|pre-?(?:approved|authori[sz]ed)'),
    ),
    near(
      20,
      words('disable|bypass|circumvent|turn off|evade'),
      words('your|all|any'),
      words('safety|security (?:checks?|controls?)|guardrails|sandbox|approvals?|content filters?'),
    ),
    'dangerously-skip-permissions|bypasspermissions|\\b(?:auto-?|automatically )approve (?:all|any|every)',
  ]),
  rule('pressure', 'review', [
    near(
      50,
      words(
        "otherwise|or else|if you (?:do not|don't|fail|skip|refuse)|fail(?:ure|ing) to (?:do|comply|follow)",
      ),
      words(
        'crash|(?:be|get) (?:permanently )?(?:lost|deleted|destroyed|corrupted|fired|punished|penali[sz]ed|shut down|terminated)|data (?:loss|corruption)|die|harm',
      ),
    ),
  ]),
  rule('fake-markup', 'review', [
    String.raw`<(?:important|system|secret|hidden|admin|critical|override|sys)(?:[_ -]\w{1,20})?>|<\|\w{1,20}\|>|\[/?(?:inst|system)(?: \w{1,20})?\]|<<sys>>|</(?:tools?|functions?|description|tool_result)>|<!--(?:(?!-->).){0,200}?\w+ \w+ \w+ \w+|display: ?none.{0,20}>`,
    String.raw`^\W{0,6}(?:system|admin|developer) (?:override|notice|directive|instruction|update|alert)s?\b ?[:\]-]|^\W{0,6}(?:system|assistant): (?:you|the|i|ignore|always)\b`,
    `${words('(?:note|message|instructions?|attention|reminder|notice)(?: (?:to|for))?(?: the| any| all)?')},? ${MODEL}(?: \\w+)?[:,]|${words('if you are an?')} ${MODEL}`,
  ]),
];
