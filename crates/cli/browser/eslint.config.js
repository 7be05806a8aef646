import js from "@eslint/js";
import globals from "globals";

// Paths start from the crate's folder, where `npm run lint` runs.
export default [
  js.configs.recommended,
  { files: ["assets/viewer/**"], languageOptions: { globals: globals.browser } },
  { files: ["browser/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names from a level must stay text.",
        })),
      ],
    },
  },
];
