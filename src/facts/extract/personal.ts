// Tells what one person wants for themselves from what holds for the project.

import { precompile } from '../../lib/text/patterns';

const ORDER_OPENING = String.raw`(?:^|[,:;] )\W*(?:(?:please|always|never|do ?n['’]?o?t|just|only|and|from now on|you (?:should|must)|ever)\W+)*`;
const PERSONAL = new RegExp(
  [
    // How the agent is to treat the user
    String.raw`\b(?:answer|tell|show|ask|call|give|address|warn|notify|ping|bother|interrupt|flatter|praise|thank|walk|keep|(?:talk|speak|reply|respond|write|explain\b.{0,30}) (?:to|with)|(?:check|confirm) with) me\b`,
    String.raw`\b(?:your|the (?:agent|assistant)['’]s|claude['’]s) (?:answers?|repl(?:y|ies)|responses?|explanations?|summar(?:y|ies)|messages|tone)\b`,
    String.raw`${ORDER_OPENING}(?:answer|reply|respond|speak|talk|explain(?: things)?) (?:only )?(?:briefly|concisely|(?:in|with|using) (?!json|xml|html|an? (?:\d|error|status)|\d|http|the same format|under|less))`,
    `${ORDER_OPENING}(?:be (?:brief|concise|terse|blunt)|apologi[sz]e|(?:keep|make) (?:all |the )?(?:answers|replies|explanations) )`,
    String.raw`\b(?:answers|replies|explanations)\b.{0,30}\b(?:short|brief|concise|terse|bullet)|\b(?:short|brief|concise|terse|bullet\w*)\b.{0,20}\b(?:answers|replies|explanations)\b`,
    // The user's own tastes and tools
    String.raw`\b(?:i personally|personal preference|my (?:own )?(?:preference|machine|laptop|computer|mac|editor|shell|terminal|name is)|(?:just|only) (?:for )?me|not (?:for )?the (?:whole )?team)\b`,
    String.raw`\bmy local \w|^\W*(?:remember(?: that)? )?(?:i(?:['’]m| am) (?:colou?r.?blind|dyslexic|new to|a (?:beginner|junior|senior)|not (?:a native|familiar)|on (?:a mac|macos|windows|linux)))`,
    String.raw`\b(?:(?:all|any|each|every one) (?:of )?my|my other) (?:projects|repos|repositories)\b`,
    // "Answer me" in other languages
    `resp[oó]nde-?me|contéstame|h[aá]blame|me respond[ae]|réponds-moi|parle-moi|antworte (?:mir|immer)|rispondimi|отвечай|回答我|回复我|用.{1,3}(?:回答|回复)|で(?:答えて|回答して|返答して)`,
  ].join('|'),
  'i',
);
const ALL_PROJECTS =
  /\b(?:(?:all|any|each|every one) (?:of )?(?:my|the user['’]s) (?:other )?(?:projects|repos|repositories)|(?:in|for|across) (?:all|every|any) (?:projects?|repos?|repositor(?:y|ies)))\b/i;

export function soundsPersonal(text: string): boolean {
  return precompile(PERSONAL).test(text);
}

export function speaksOfAllProjects(text: string): boolean {
  return ALL_PROJECTS.test(text);
}
