export function debounce(action, delay) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(action, delay, ...values);
  };
}

export async function retryWithBackoff(action, attempts) {
  for (let attempt = 0; ; attempt++) {
    try {
      return await action();
    } catch (error) {
      if (attempt >= attempts) throw error;
      await sleep(100 * 2 ** attempt);
    }
  }
}

export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export function escapeHtml(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

export function unescapeHtml(text) {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

export function slugify(title) {
  return title.toLowerCase().replace(/[^a-z0-9]+/g, "-");
}

export function truncate(text, length) {
  return text.length > length ? text.slice(0, length - 1) + "…" : text;
}

export function formatDuration(seconds) {
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function parseQueryString(query) {
  return Object.fromEntries(new URLSearchParams(query));
}

export function buildQueryString(fields) {
  return new URLSearchParams(fields).toString();
}
