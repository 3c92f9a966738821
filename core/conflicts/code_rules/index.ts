import { changedForm } from "./changed_form.ts";
import { changedSignature } from "./changed_signature.ts";
import { changedType } from "./changed_type.ts";
import type { PairRule, UseRule } from "./code_rule.ts";
import { droppedImport } from "./dropped_import.ts";
import { duplicateDefinition } from "./duplicate_definition.ts";
import { hiddenSymbol } from "./hidden_symbol.ts";
import { importedDuplicate } from "./imported_duplicate.ts";
import { incompatibleType } from "./incompatible_type.ts";
import { lostMainExport } from "./lost_main_export.ts";
import { missingField } from "./missing_field.ts";
import { missingImplementation } from "./missing_implementation.ts";
import { missingLocal } from "./missing_local.ts";
import { missingModule } from "./missing_module.ts";
import { missingSymbol } from "./missing_symbol.ts";
import { sharedEdit } from "./shared_edit.ts";
import { staleCopy } from "./stale_copy.ts";
import { strandedWork } from "./stranded_work.ts";
import { unhandledVariant } from "./unhandled_variant.ts";
import { unusedImport } from "./unused_import.ts";

/** The rules for a new use. The first that finds something explains it, so the more specific come first. */
export const USE_RULES: UseRule[] = [
  missingModule,
  hiddenSymbol,
  droppedImport,
  incompatibleType,
  { ...missingSymbol, check: (use) => missingSymbol.check(use) ?? lostMainExport.check(use) },
  { ...changedSignature, check: (use) => changedSignature.check(use) ?? changedForm.check(use) },
  missingImplementation,
  missingField,
  unhandledVariant,
  changedType,
];

/** The rules for two sides as a whole. */
export const PAIR_RULES: PairRule[] = [
  {
    ...duplicateDefinition,
    check: async (pair) => [...await duplicateDefinition.check(pair), ...await importedDuplicate.check(pair)],
  },
  missingLocal,
  unusedImport,
  staleCopy,
  strandedWork,
  sharedEdit,
];
