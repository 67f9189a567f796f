/** A meta-schema in schema/, compiled by scripts/validator-plugin.ts. */
declare module "validator:*" {
  const validate: import("ajv").ValidateFunction;
  export default validate;
}
