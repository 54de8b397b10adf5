// The part of static/vendor/htmx that our modules call.
declare const htmx: {
  swap(how: { text: string; select: string; target: Element; sourceElement: Element; swap: string }): Promise<void>;
};
