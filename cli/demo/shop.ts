// The demo's project, and what each agent writes. A null deletes a file.

/** The shop before anyone starts. */
export const SHOP = {
  "src/payment_service.ts": `export class PaymentService {
  charge(cents: number): string {
    return \`card:\${cents}\`;
  }
}
`,
  "src/checkout.ts": `import { PaymentService } from "./payment_service.ts";

export function checkout(cents: number): string {
  return new PaymentService().charge(cents);
}
`,
};

/** Stripe takes over, behind an interface. */
export const STRIPE = {
  "src/payment_provider.ts": `export interface PaymentProvider {
  charge(cents: number): string;
}
`,
  "src/stripe_provider.ts": `import type { PaymentProvider } from "./payment_provider.ts";

export class StripeProvider implements PaymentProvider {
  charge(cents: number): string {
    return \`stripe:\${cents}\`;
  }
}
`,
  "src/checkout.ts": `import { StripeProvider } from "./stripe_provider.ts";

export function checkout(cents: number): string {
  return new StripeProvider().charge(cents);
}
`,
};

/** PayPal, added to the class that Stripe leaves behind. */
export const PAYPAL_ON_OLD_SERVICE = {
  "src/payment_service.ts": SHOP["src/payment_service.ts"].replace(
    /}\n$/,
    `
  chargeWithPayPal(cents: number): string {
    return \`paypal:\${cents}\`;
  }
}
`,
  ),
};

/** PayPal, built on the new interface. */
export const PAYPAL = {
  "src/paypal_provider.ts": `import type { PaymentProvider } from "./payment_provider.ts";

export class PayPalProvider implements PaymentProvider {
  charge(cents: number): string {
    return \`paypal:\${cents}\`;
  }
}
`,
};
