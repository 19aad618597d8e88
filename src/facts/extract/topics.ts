import { splitWordList } from '../../lib/text/tokens';

// Classes of words for the scorer. A word that it has never seen in training still counts through its class.
const TOPICS = {
  git: `commit commits committed push pushed pull merge merged rebase branch branches pr prs stash staged unstaged git gh
    github worktree conflict conflicts squash cherry-pick diff tag checkout upstream origin remote`,
  checks: `test tests testing tested ci lint linter build builds typecheck coverage pass passes passing green pipeline
    workflow rerun run ran running retry verify validate confirm check checks checked double-check`,
  papers: `readme docs documentation doc changelog summary summarize summarise comment comments description ticket issue
    issues notes handoff report review reviews reviewer feedback findings plan todo checklist`,
  symptom: `error errors exception traceback warning warnings failed failing fails failure crash crashed crashes broken
    broke bug stuck hang hangs timeout logs log output stack screenshot blank missing denied invalid unable regression
    reproduce debug troubleshoot investigate diagnose cause weird strange odd happens happened happening seeing getting`,
  inquiry: `explain tell show describe walk clarify understand mean means meaning look read examine analyze analyse
    research find search list compare recap status remaining left pending progress curious difference remind sure`,
  past: `did was were had been ran tried got saw noticed made went came gave said thought done finished recently earlier
    yesterday ago already latest last previous`,
  present: `this these here now again current currently still above below attached following`,
  courtesy: `thanks thank awesome great nice cool perfect excellent wow lol haha hello morning buddy amazing beautiful`,
  onward: `continue proceed resume start begin next step steps phase ahead move finish wrap ready go execute address`,
  people: `user users customer customers people developers devs players visitors admins someone anyone everyone they`,
  surface: `page pages screen view button buttons menu tab tabs panel sidebar modal dialog dropdown form field fields list
    card table layout header footer icon toggle link links dashboard ui ux label theme`,
  design: `architecture design approach model schema interface abstraction layer module modules structure format concept
    pattern strategy convention naming terminology scope boundary contract api endpoint component service state storage`,
  capability: `feature features support ability able allow allows option options optional configurable config setting
    settings flag mode default defaults automatically automatic auto manual manually custom enable disable offer`,
  taste: `simple simpler simplify cleaner consistent separate single unified minimal generic explicit independent
    reusable flexible complex complicated overkill lightweight agnostic dedicated shared own`,
  opinion: `think feel idea prefer rather like want wanted makes sense point ideally imo agree fine enough matter care`,
  horizon: `future later eventually long-term v1 v2 mvp someday roadmap initially forever goal vision`,
  every: `all every each any always never only whenever everything nothing anything both per`,
  logic: `if when unless because otherwise so instead but whereas since either`,
};

let byWord: Map<string, string[]> | undefined;

export function findTopics(word: string): string[] {
  if (!byWord) {
    byWord = new Map();
    for (const [topic, words] of Object.entries(TOPICS)) {
      for (const member of splitWordList(words)) byWord.set(member, byWord.get(member)?.concat(topic) ?? [topic]);
    }
  }
  return byWord.get(word) ?? [];
}
