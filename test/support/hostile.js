import { defineSpec, model, ValueSet } from 'hustings';

/** Markup of every format that we write, and a terminal's escapes. */
export const HOSTILE =
  '</script><img src=x onerror="window.pwned=1"> a\\|b | `` `x` **b** [l](u) @me "\'\n%% end; #1; \x1b[2J &lt;';

/** It has that text as its name, and in every name, key and value. */
export const hostileSpec = defineSpec(HOSTILE, { [HOSTILE]: HOSTILE }, () => {
  const m = model({ [HOSTILE]: { [HOSTILE]: { role: 'idle' }, end: { role: 'idle' } }, net: new ValueSet() });
  m.action(`send ${HOSTILE}`)
    .for(HOSTILE, [HOSTILE])
    .do((s) => s.net.add({ from: HOSTILE, to: 'end', kind: HOSTILE }));
  m.action(HOSTILE)
    .for('msg', (s) => s.net)
    .do((s, { msg }) => {
      s.net.delete(msg);
      s[HOSTILE].end.role = HOSTILE;
    });
  m.always(HOSTILE, (s) => s[HOSTILE].end.role === 'idle');
  return m;
});
