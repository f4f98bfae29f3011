// Answers a cookie banner: refuses if it can, and accepts only when the banner is in the way.
window.__ochibo.answerConsent = (mayAccept) => {
  const ABOUT = /cookie|consent|gdpr|クッキー/i;
  const REFUSE = /reject|decline|deny|refuse|disagree|do not (accept|agree)|necessary|essential|without accepting|no,? thanks|拒否|同意しない|許可しない|(必須|必要).*のみ/i;
  const CLOSE = /^(close|dismiss|[×✕x]|閉じる|とじる)$/i;
  const ACCEPT = /^(i )?(accept|agree|allow|got it|ok|understand)|同意(する|します|して)|許可|承諾|了解|受け入れ/i;
  const { isShown, pressElement } = window.__ochibo;

  function bannerAround(button) {
    for (let each = button.parentElement; each && each !== document.body; each = each.parentElement) {
      const floats = /fixed|sticky/.test(getComputedStyle(each).position);
      const isNamed = ABOUT.test(`${each.id} ${each.getAttribute("class")}`);
      const isBanner = floats || isNamed || each.matches("dialog, [role=dialog], [role=alertdialog]");
      if (isBanner && each.innerText.length < 4000 && (isNamed || ABOUT.test(each.innerText))) return each;
    }
    return null;
  }

  const labelOf = (button) => (button.innerText || button.value || button.ariaLabel || "").trim();
  const buttons = [...document.querySelectorAll("button, [role=button], input[type=button], input[type=submit], a")]
    .filter((each) => each.localName !== "a" || /^(#|javascript:|$)/.test(each.getAttribute("href") || ""))
    .filter((each) => labelOf(each).length < 50 && isShown(each));
  const saying = (words) => buttons.find((each) => words.test(labelOf(each)) && bannerAround(each));
  const blocks = (button) =>
    document.querySelector(":modal") || bannerAround(button).contains(document.elementFromPoint(innerWidth / 2, innerHeight / 2));

  const accept = saying(ACCEPT);
  const button = saying(REFUSE) || saying(CLOSE) || (accept && (mayAccept || blocks(accept)) && accept);
  if (button) pressElement(button);
  return Boolean(button);
};
