// The words by which a request for consent to cookies is known, in lower case and without their endings.

/** Most languages use the English word. */
const SUBJECTS = String.raw`cookie \bgdpr\b tracking.technolog ciastecz eväste çerez kakor informasjonskapsl sütik
  kolačić piškot slapuk sīkdat küpsis бисквитк куки クッキー 쿠키 คุกกี้ कुकी עוגיות تعريف.الارتباط`;

/** What its buttons say. */
const ANSWERS = String.raw`accept agree allow reject declin got.it \bok(ay)?\b understand akzept zustimm ablehn acept accett
  aceit refus akkoord akcept zgadzam zgod odrzu přij souhlas prija súhlas elfogad godkänn godta tillad hyväksy kabul
  prihva sprejm sutinku piekrīt nõustu setuju terima chấp.nhận đồng.ý приня принима соглас прийня прийма погодж прием
  αποδοχ αποδέχ 同意 接受 許可 承諾 동의 수락 허용 ยอมรับ स्वीकार מסכים אישור قبول موافق`;

/** @param {string} words Patterns with white space between them. @returns {RegExp} */
const anyOf = (words) => new RegExp(words.split(/\s+/).join('|'), 'i');

export const CONSENT_SUBJECT = anyOf(SUBJECTS);
export const CONSENT_ANSWER = anyOf(ANSWERS);
