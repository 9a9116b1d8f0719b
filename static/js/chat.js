// The chat page: joins the socket, the outbox, the composer and the transcript.

import { Composer } from "./composer.js";
import { Connection } from "./connection.js";
import { showGoal } from "./goal.js";
import { stayAboveKeyboard } from "./keyboard.js";
import { Outbox } from "./outbox.js";
import { clearMessages, scrollToEnd, showMessage, showState, showUnsent } from "./transcript.js";

const setup = JSON.parse(document.getElementById("setup").textContent);
const levelPicker = document.getElementById("level");
const outbox = new Outbox();

let latest = setup.update;
let lastMessageId = 0;
let linkProblem = null;
let awaitingAck = false;
// Chosen here, and not yet confirmed by the server.
let wantedLevel = null;
let help = null;
const shown = [];

const composer = new Composer(setup, (text) => {
  outbox.add(text);
  // A new message may follow a failed turn, but only by the learner's own hand.
  if (latest.status === "idle" || latest.status === "failed") sendOldest();
  render();
  scrollToEnd();
});

// Before connecting, so that the socket asks only for what came later.
takeUpdate(setup.update, { isNew: false });

const connection = new Connection({
  path: () => `${setup.socket}?after=${lastMessageId}`,
  onOpen: sendLevel,
  onFrame(frame) {
    linkProblem = null;
    if (frame.type === "update") {
      takeUpdate(frame, { isNew: true });
      if (frame.status === "idle") sendOldest();
      return;
    }
    // An update follows each ack and error, and redraws the page.
    if (frame.code === "level_is_fixed") return;
    awaitingAck = false;
    if (frame.type === "ack") outbox.settle(frame.id);
    // If another tab was quicker, the message just waits for the next turn.
    else if (frame.code !== "not_your_turn") composer.giveBack(outbox.takeTexts(), frame.code);
  },
  onLost() {
    linkProblem = "offline";
    awaitingAck = false;
    render();
  },
  onGone() {
    linkProblem = "gone";
    composer.close();
    help?.close();
    // Its owner may have signed out, and left this tab to the next learner.
    clearMessages();
    render();
  },
});

function takeUpdate(update, options) {
  latest = update;
  for (const message of update.messages) {
    showMessage(message, { ...options, onReport: sendReport });
    outbox.settle(message.client_id);
    lastMessageId = message.id;
    shown.push(message);
  }
  if (update.level === wantedLevel || update.level_is_fixed) wantedLevel = null;
  showGoal(update.goal);
  help?.follow(update, shown);
  render();
}

function sendOldest() {
  const [oldest] = outbox.messages;
  if (oldest && !awaitingAck) awaitingAck = connection.send({ type: "message", ...oldest });
}

function sendLevel() {
  if (wantedLevel) connection.send({ type: "level", level: wantedLevel });
}

function sendReport(message, reported) {
  return connection.send({ type: "report", message, reported });
}

function render() {
  const modelProblem = { loading: "loading", failed: "broken" }[latest.model];
  showState(linkProblem ?? modelProblem ?? latest.status);
  showUnsent(outbox.messages);
  const level = wantedLevel ?? latest.level;
  if (levelPicker.value !== level) levelPicker.value = level;
  levelPicker.disabled = latest.level_is_fixed;
  levelPicker.parentElement.dataset.level = level;
}

levelPicker.addEventListener("change", () => {
  wantedLevel = levelPicker.value;
  sendLevel();
  render();
});

document.getElementById("retry").addEventListener("click", () => {
  connection.send({ type: "retry" });
  // The button is about to be hidden, and would take the focus with it.
  document.getElementById("scroller").focus();
});

stayAboveKeyboard();

// Last, so that on a slow link the chat works before all these modules have come, and goes on
// without them if they never do.
const { Help } = await import("./help/help.js").catch((error) => {
  console.warn(error);
  return {};
});
if (Help && linkProblem !== "gone") {
  help = new Help(setup.help, composer);
  help.follow(latest, shown);
  help.openLinkedWord();
}
