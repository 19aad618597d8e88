// Finds words that name a secret, such as "password", in prose and inside identifiers.
import { precompile } from '../text/patterns';
import type { Span } from './span';

/** A password may be any word. A token is never a plain word. A hint, such as "key", often means something else. */
type NameKind = 'password' | 'token' | 'hint';

export interface SecretName extends Span {
  kind: NameKind;
  /** The whole identifier or option that holds the word. */
  identifier: string;
}

const PASSWORD_WORDS =
  'pass[ _-]?(?:wo?r?d|phrase|code)s?|contrase[ñn]as?|senhas?|passw[oö]rt(?:e[rs]|s)?|kennwort|mot de passe|mdp|' +
  'wachtwoord|lösenord(?:et)?|passord(?:et)?|adgangskoden?|salasana|hasło|heslo|jelszó|[şs]ifre(?:si|m)?|parola|kata sandi|mật khẩu|' +
  'парол[ьяеи]м?|密码|密碼|口令|パスワード|비밀번호|암호|كلمة (?:المرور|السر)|סיסמה|पासवर्ड|รหัสผ่าน|pass|pwd?|pswd|psk';
const TOKEN_WORDS =
  'secret[oa]?s?|tokens?|credentials?|creds|pin|clave|(?:recovery|backup|access) code|токен|секрет|密钥|令牌|トークン|토큰|' +
  '(?:api|access|secret|private|signing|encryption|account|master|licen[sc]e|auth|service|role|app|subscription)[ _-]?keys?';
const HINT_WORDS =
  'key|auth(?:orization)?|bearer|salt|sig(?:nature)?|sess(?:ion)?(?:_?id)?|sid|cookie|log[ -]?in|sign[ -]?in|' +
  'jwt|hmac|chave|clé|chiave|schlüssel|ключ|キー';
const WORD = new RegExp(`(${PASSWORD_WORDS})|(${TOKEN_WORDS})|${HINT_WORDS}`, 'gi');

const LONGEST_AMBIGUOUS_WORD = 4;
// PASSWORD_FILE and tokenUrl hold something about a secret.
const ABOUT_A_SECRET =
  /file|path|dir|ur[li]|endpoint|name|type|kind|len|min|max|size|count|limit|ttl|expir|time|field|label|input|header|prefix|hash|algo|polic|regex|pattern|provider|ref\b|arn|[_-]id\b|stdin|reset|error|message|hint|prompt|placeholder|required|enabled|mode|method/i;

export function findSecretNames(text: string): SecretName[] {
  return [...text.matchAll(precompile(WORD))].flatMap(({ 0: word, 1: password, 2: token, index }) => {
    const wordEnd = index + word.length;
    const prefix = /[\w.-]*$/.exec(text.slice(Math.max(0, index - 32), index))?.[0] ?? '';
    const isLatin = /[a-z]$/i.test(word);
    const suffix = isLatin ? (/^(?:[_-]?[a-z\d]+)*/i.exec(text.slice(wordEnd, wordEnd + 32))?.[0] ?? '') : '';
    if (!isSeparateWord(prefix, word, suffix) || ABOUT_A_SECRET.test(suffix)) return [];
    const identifier = prefix + word + suffix;
    // On its own, "pass" is most often a verb.
    const isPassword = password && !/^pass$/i.test(identifier);
    const kind = isPassword ? 'password' : password || token ? 'token' : 'hint';
    return { kind, identifier, start: index - prefix.length, end: wordEnd + suffix.length };
  });
}

/** True of DB_PASS, dbPass and PGPASSWORD, and not of "bypass", "passport" or "tokenizer". */
function isSeparateWord(prefix: string, word: string, suffix: string): boolean {
  if (/^[a-z]/.test(suffix) || (/^[A-Z]/.test(suffix) && /[A-Z]$/.test(word))) return false;
  if (word.length > LONGEST_AMBIGUOUS_WORD || !/[a-z]$/i.test(prefix) || !/^[a-z]/i.test(word)) return true;
  return /^[A-Z]/.test(word) || (/^pass$/.test(word) && !/(?:by|com|sur|tres|over|under|[hl]\w{2,3})$/i.test(prefix));
}
