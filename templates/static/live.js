// Keeps the page's content up to date for as long as it says that work is under way.
async function refresh() {
  const reply = await fetch(location.href).catch(() => null);
  if (reply?.ok && !reply.redirected) {
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const main = document.querySelector("main");
    // Replacing it would take the focus from someone who is using the keyboard.
    if (!main.contains(document.activeElement)) main.replaceWith(page.querySelector("main"));
  }
  if (document.querySelector("[data-live]")) setTimeout(refresh, 2000);
}

if (document.querySelector("[data-live]")) setTimeout(refresh, 2000);
