// Each of `entries` is a name, its link and its statement. All three stay text.
const found = document.getElementById("found");

function result([name, link, statement]) {
  const item = document.createElement("li");
  const anchor = Object.assign(document.createElement("a"), { href: link, textContent: name });
  item.append(anchor, Object.assign(document.createElement("pre"), { textContent: statement }));
  return item;
}

function search(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (text) => words.every((word) => text.toLowerCase().includes(word));
  const matches = words.length ? entries.filter((entry) => has(entry[2])) : [];
  matches.sort((a, b) => has(b[0]) - has(a[0]) || a[0].length - b[0].length);
  found.replaceChildren(...matches.slice(0, 50).map(result));
}

const box = document.getElementById("search");
box.addEventListener("input", () => search(box.value));
found.addEventListener("click", () => search(""));
box.value = new URLSearchParams(location.search).get("q") ?? "";
search(box.value);
