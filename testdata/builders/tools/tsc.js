// The options are those of tsconfig.json. The source may be TypeScript.
const ts = require('typescript');

module.exports = (source, options) => {
  const compilerOptions = { module: 'commonjs', esModuleInterop: true, ...options };
  const { outputText, diagnostics } = ts.transpileModule(source, { compilerOptions, reportDiagnostics: true });
  if (diagnostics.length > 0) throw new Error(ts.flattenDiagnosticMessageText(diagnostics[0].messageText, '\n'));
  return outputText;
};
