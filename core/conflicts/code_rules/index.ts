import { changedCallback } from "./changed_callback.ts";
import { changedForm } from "./changed_form.ts";
import { changedSignature } from "./changed_signature.ts";
import { changedType } from "./changed_type.ts";
import type { PairCheck, Rule, UseCheck } from "./code_rule.ts";
import { droppedImport } from "./dropped_import.ts";
import { duplicateDefinition } from "./duplicate_definition.ts";
import { forbiddenUse } from "./forbidden_use.ts";
import { hiddenSymbol } from "./hidden_symbol.ts";
import { importedDuplicate } from "./imported_duplicate.ts";
import { incompatibleType } from "./incompatible_type.ts";
import { repeatedLocal, unusedLocal } from "./local_faults.ts";
import { lostMainExport } from "./lost_main_export.ts";
import { missingField } from "./missing_field.ts";
import { missingImplementation } from "./missing_implementation.ts";
import { missingLocal } from "./missing_local.ts";
import { missingModule } from "./missing_module.ts";
import { missingSymbol } from "./missing_symbol.ts";
import { promotedField } from "./promoted_field.ts";
import { sharedEdit } from "./shared_edit.ts";
import { staleCopy } from "./stale_copy.ts";
import { staleOverride } from "./stale_override.ts";
import { strandedWork } from "./stranded_work.ts";
import { unhandledError } from "./unhandled_error.ts";
import { unhandledVariant } from "./unhandled_variant.ts";
import { unusedImport } from "./unused_import.ts";

/** The rules for a new use. The first that finds something explains it, so the more specific come first. */
export const USE_RULES: Rule<UseCheck>[] = [
  { id: "FM-S002", kind: "missing_module", checks: [missingModule] },
  { id: "FM-S003", kind: "hidden_symbol", checks: [hiddenSymbol, forbiddenUse] },
  { id: "FM-S004", kind: "dropped_import", checks: [droppedImport] },
  { id: "FM-S010", kind: "incompatible_type", checks: [incompatibleType] },
  { id: "FM-S001", kind: "missing_symbol", checks: [missingSymbol, lostMainExport, promotedField] },
  {
    id: "FM-S005",
    kind: "changed_signature",
    checks: [changedSignature, changedForm, changedCallback, unhandledError],
  },
  { id: "FM-S006", kind: "missing_implementation", checks: [missingImplementation, staleOverride] },
  { id: "FM-S007", kind: "missing_field", checks: [missingField] },
  { id: "FM-S008", kind: "unhandled_variant", checks: [unhandledVariant] },
  { id: "FM-S013", kind: "changed_type", checks: [changedType] },
];

/** The rules for two sides as a whole. */
export const PAIR_RULES: Rule<PairCheck>[] = [
  { id: "FM-S009", kind: "duplicate_definition", checks: [duplicateDefinition, importedDuplicate, repeatedLocal] },
  { id: "FM-S014", kind: "missing_local", checks: [missingLocal] },
  { id: "FM-S016", kind: "unused_import", checks: [unusedImport, unusedLocal] },
  { id: "FM-S015", kind: "stale_copy", checks: [staleCopy] },
  { id: "FM-S011", kind: "stranded_work", checks: [strandedWork] },
  { id: "FM-S012", kind: "shared_edit", checks: [sharedEdit] },
];
