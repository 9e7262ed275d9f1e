// The server draws each message. This keeps the page level with it, touching only what changed so
// that a playing video plays on, and sends forms without leaving the page.

/** @typedef {{ id: string, thread: string | null, html: string }} Message */
/** @typedef {{ messages: Message[], form: string | null }} State */

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
function find(parent, selector, kind) {
  const found = parent.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

const channel = find(document, "main", HTMLElement);
const dialog = find(document, "dialog", HTMLDialogElement);
const trouble = find(document, "#trouble", HTMLElement);
const picker = find(document, "input[type=file]", HTMLInputElement);
const CLOSED = "The practice room has closed.";

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * @param {Element} element
 * @param {string} html
 */
function draw(element, html) {
  if (drawn.get(element) !== html) element.innerHTML = html;
  drawn.set(element, html);
}

/**
 * @param {string} id of the message that the thread hangs from
 * @returns {HTMLElement}
 */
function repliesTo(id) {
  const parent = document.getElementById(id);
  if (!parent) return channel;
  if (!parent.querySelector("details")) {
    parent.append(find(document, "template", HTMLTemplateElement).content.cloneNode(true));
    find(parent, "input[name=thread]", HTMLInputElement).value = id;
  }
  return find(parent, ".replies", HTMLElement);
}

/** @param {State} state */
function show({ messages, form }) {
  const wasAtEnd = channel.scrollHeight - channel.scrollTop - channel.clientHeight < 80;
  const height = channel.scrollHeight;
  for (const { id, thread, html } of messages) {
    let article = document.getElementById(id);
    if (!article) {
      article = Object.assign(document.createElement("article"), { id });
      article.append(document.createElement("div"));
      (thread ? repliesTo(thread) : channel).append(article);
    }
    draw(find(article, "div", HTMLElement), html);
  }
  if (wasAtEnd && channel.scrollHeight !== height) channel.scrollTop = channel.scrollHeight;
  draw(dialog, form ?? "");
  if (!form) dialog.close();
  else if (!dialog.open) dialog.showModal();
}

/** @returns {Promise<void>} */
async function refresh() {
  try {
    show(await (await fetch("state")).json());
    if (trouble.textContent === CLOSED) trouble.textContent = "";
  } catch {
    trouble.textContent = CLOSED;
  }
  setTimeout(refresh, 400);
}

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<void>}
 */
async function send(form) {
  const [action, body] = [form.getAttribute("action") ?? "", new FormData(form)];
  const button = find(form, "button", HTMLButtonElement);
  button.disabled = true;
  const answer = await fetch(action, { method: "POST", body }).catch(() => new Response(CLOSED, { status: 503 }));
  button.disabled = false;
  trouble.textContent = answer.ok ? "" : await answer.text();
  if (answer.ok && action === "act/say") form.reset();
  if (form.id === "composer") channel.scrollTop = channel.scrollHeight;
  countAttached();
}

function countAttached() {
  const count = picker.files?.length ?? 0;
  find(document, "#attached", HTMLElement).textContent = count ? `${count} chosen` : "Add photos";
}

picker.addEventListener("change", countAttached);
document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target instanceof HTMLFormElement) void send(event.target);
});
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  void send(find(dialog, "form[action='act/close']", HTMLFormElement));
});
void refresh();
