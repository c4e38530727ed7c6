/** Functions that ECMAScript leaves implementation-defined, so that their last bits differ between runtimes. */
const UNPORTABLE = /^(a?(sin|cos|tan)h?|atan2|cbrt|exp|expm1|hypot|log|log10|log1p|log2|pow|random)$/;
const HINT = "Import the function from engine/base/math.ts, or write the product out.";

/** The oldest Deno that compiles the executable lacks these methods of a Set. */
const TOO_NEW = /^(union|intersection|(symmetricD|d)ifference|is(Subset|Superset)Of|isDisjointFrom)$/;

function feedsResults(filename: string): boolean {
  const path = filename.replaceAll("\\", "/");
  return /\/(engine|oracle)\//.test(path) && !/\/tests\/(unit|e2e|bench)\//.test(path) && !path.endsWith(".as.ts");
}

const plugin: Deno.lint.Plugin = {
  name: "modelcraft",
  rules: {
    "portable-math": {
      create(context: Deno.lint.RuleContext): Deno.lint.LintVisitor {
        if (!feedsResults(context.filename)) return {};
        const refusePower = (node: Deno.lint.BinaryExpression | Deno.lint.AssignmentExpression): void => {
          if (!node.operator.startsWith("**")) return;
          context.report({ node, message: "** rounds differently between runtimes.", hint: HINT });
        };
        return {
          BinaryExpression: refusePower,
          AssignmentExpression: refusePower,
          CallExpression({ callee }: Deno.lint.CallExpression): void {
            if (
              callee.type !== "MemberExpression" || callee.property.type !== "Identifier" ||
              !TOO_NEW.test(callee.property.name)
            ) return;
            context.report({
              node: callee,
              message: "The executable's runtime may lack this method.",
              hint: "Filter an array instead.",
            });
          },
          MemberExpression(node: Deno.lint.MemberExpression): void {
            const { object, property } = node;
            if (object.type !== "Identifier" || object.name !== "Math") return;
            if (property.type !== "Identifier" || !UNPORTABLE.test(property.name)) return;
            context.report({ node, message: `Math.${property.name} differs between runtimes.`, hint: HINT });
          },
        };
      },
    },
  },
};

export default plugin;
