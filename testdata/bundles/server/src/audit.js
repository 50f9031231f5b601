export let audited = 0;

export function audit(action, detail) {
  audited += 1;
  console.log('audit', action, detail);
}
