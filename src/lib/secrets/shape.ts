// Rates how much a value looks like a secret, without regard to its context.

/** From the least like a secret to the most. The more clearly the context announces a secret, the lower the shape needed. */
export const SHAPE = {
  /** Not a real value: a variable, a placeholder, a type. */
  placeholder: 0,
  /** Has a form with another meaning: a path, an address, an identifier, a version, an algorithm. */
  technical: 1,
  /** `sunflower` */
  word: 2,
  /** `hunter2`, `482913`, `purple-otter-climbs` */
  unusual: 3,
  /** `Tr0ub4dor!x`, `Summer2030`: letters, digits and signs are mixed as in no word. */
  scrambled: 4,
  /** `q7Hd92kLmz04XbnT` */
  random: 5,
} as const;

const JUDGED_CHARACTERS = 128;
const PLACEHOLDER = [
  /^(?:\$[{(]|\$[A-Z_][A-Z0-9_]*(?![a-z\d!#])|\$(?:[a-z_][a-zA-Z_]*|\d)(?:$|[:[.-])|%(?:\w+%|\(|s\b)|#\{|[<{[(=>|\\]|:$|--?[a-z]|[:@!&*][a-z_]+$|:['"])/,
  /^(?:[\W_]*|x{3,}|your[\w -]*|[\w-]*[_-]here|\w{0,8}[_-]?(?:\.{3}|…|\*{3,}))$/i,
  /^(?:str(?:ing)?|text|number|int|bool(?:ean)?|bytes|any|true|false|yes|no|null|nil|none|undefined|await|new|required|optional|include|omit|same-origin|inherit)$/i,
  /\[redacted/,
];
const TECHNICAL = [
  // A call, a subscript, a generic type or a qualified name
  /^(?!.*\d[!#@%]|.*[!#@%]\d)[\w$.:?]*[a-z_\d]!?(?:[([](?:$|[\w"'$.:)\]])|<[A-Za-z]|::\w)/i,
  /^[*&]?[a-z_$]\w*(?:[?!]?(?:\.|->)(?:[a-z_]+\d{0,3}(?:_\w+|[a-z]+)?|\d{1,3}))+!?$/i,
  // A path, an address or a package
  /^(?:[~.]{0,2}\/[\w.@/-]*$|[a-z]:\\|[a-z][\w+]*:\/\/|[\w.+-]+@[\w-]+(?:\.[\w-]+)+(?::.*)?$|\^[([\\.])/i,
  /^[\w.-]+(?:\/[\w.-]+)+\.[a-z]{1,4}$/,
  /^@?[a-z][a-z_.-]*\d{0,2}(?:[/:](?:[a-z_.-]*\d{0,4}(?:[.a-z]{0,6})))+$/,
  // An identifier in several parts, of which one may be a version
  /^_*[a-z]+\d{0,2}(?:_+(?:[a-z]+\d?|v\d+))+$|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^[a-z-]+-v\d+$|^[a-z]+(?:[A-Z][a-z]+)*V\d$/,
  // A version, a date or a quantity
  /^[v^~#$]?\d+(?:[.,:/-]\d{1,3})+(?:[-T/][\w.:]+)?$|^#\d+$|^\d{1,6}(?:[smhdkx]|ms|sec|min|[kmg]b|bit|px|-[a-z-]+)$/,
  // A standard or an algorithm
  /^(?:argon2|pbkdf2|sha-?\d|md5|hmac|aes|rsa-?\d|chacha|base\d\d|[hrep]s\d{3}|ed25519|x\.?509|oauth|utf-?\d|uuid|pkcs|auth0|1password|[ik]\d{1,2}[ns]\b)[\w-]{0,16}$/i,
  /^[A-Z]{2,6}(?:-\d{1,5}[A-Z]?){1,2}$/,
];

export function judgeShape(whole: string): number {
  const value = whole.slice(0, JUDGED_CHARACTERS);
  if (PLACEHOLDER.some((pattern) => pattern.test(value))) return SHAPE.placeholder;
  if (TECHNICAL.some((pattern) => pattern.test(value))) return SHAPE.technical;
  const switches = value.match(/[a-z](?=\d)|\d(?=[a-z])/gi)?.length ?? 0;
  const humps = value.match(/[a-z][A-Z]/g)?.length ?? 0;
  const hasSign = /[!@#$%^&*~]/.test(value);
  const hasDigit = /\d/.test(value);
  const hasLetter = /[a-z\u00c0-\u052f]/i.test(value);
  if (value.includes(' ')) return hasDigit ? SHAPE.unusual : SHAPE.word;
  if (value.length >= 12 && (switches >= 4 || (value.length >= 20 && humps * 4 >= value.length))) return SHAPE.random;
  if (value.length >= 7 && hasLetter && (hasSign ? hasDigit || /[A-Z]/.test(value) : switches >= 3))
    return SHAPE.scrambled;
  if (/^[a-z]{4,}(?:_?\d{3,}|\d\d[a-z]{1,2})$/i.test(value)) return SHAPE.scrambled;
  if (/^\d{4,}$/.test(value)) return SHAPE.unusual;
  const isUnusual = hasDigit || hasSign || value.length >= 32 || value.split('-').length > 2;
  return value.length >= 6 && isUnusual ? SHAPE.unusual : SHAPE.word;
}
