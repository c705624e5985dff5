import Handlebars from 'handlebars';

/**
 * Precompiles `*.hbs` to a render function, so that only the Handlebars runtime ships.
 * Nothing is escaped by default: the caller knows whether it writes XML, YAML or prose.
 */
export const handlebars = () => ({
  name: 'handlebars',
  transform(code, id) {
    if (!id.endsWith('.hbs')) return null;
    const spec = Handlebars.precompile(code.replaceAll('\r\n', '\n'), { noEscape: true, strict: true });
    const lines = [
      "import Handlebars from 'handlebars/runtime.js';",
      'let render;',
      `export default (data) => (render ??= Handlebars.template(${spec}))(data);`,
    ];
    return { code: lines.join('\n'), map: null };
  },
});
