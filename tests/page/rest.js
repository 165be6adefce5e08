// Runs before the page. It lets a test wait for just as long as the page has something to hear or to draw.
{
  const [frame, after] = [requestAnimationFrame.bind(window), setTimeout.bind(window)];
  let framesDue = 0;
  const countingFrames = (draw) => {
    framesDue++;
    return frame((time) => {
      framesDue--;
      draw(time);
    });
  };
  window.requestAnimationFrame = countingFrames;

  /** What each socket has asked, and had no answer to. */
  const asked = new Map();
  let heard = () => {};
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    if (!asked.has(this)) {
      asked.set(this, new Set());
      this.addEventListener("close", () => heard());
      this.addEventListener("message", ({ data }) => {
        const { type, id } = JSON.parse(data);
        if (type === "result" && asked.get(this).delete(id)) heard();
      });
    }
    asked.get(this).add(JSON.parse(text).id);
    send.call(this, text);
  };

  const isAsking = () => [...asked].some(([socket, ids]) => socket.readyState === socket.OPEN && ids.size);
  // A dialog hears in the next frame that it has closed. A test's own clock has frames that cannot be counted.
  const isDrawing = () =>
    framesDue || document.querySelector("dialog:not([open])") || requestAnimationFrame !== countingFrames;
  const otherTasks = () => scheduler.postTask(() => {}, { priority: "background" });

  async function rest() {
    // An animation would go on for ever, and nothing else takes more than three frames.
    for (let frames = 0; frames < 3; frames++) {
      await otherTasks();
      while (isAsking()) {
        await new Promise((resolve) => (heard = resolve));
        await otherTasks();
        frames = 0;
      }
      if (!isDrawing()) return;
      await new Promise(frame);
    }
  }

  async function showMap() {
    while (!document.querySelector("[role=application]")?.offsetHeight) await new Promise((done) => after(done, 10));
  }

  const inTime = (promise, fault) =>
    Promise.race([promise, new Promise((_, reject) => after(() => reject(new Error(fault)), 15_000))]);

  window.comeToRest = () => inTime(rest(), "The page never came to rest.");
  window.becomeReady = () => inTime(showMap(), "The page never showed a map.").then(comeToRest);
}
