import { admit, type AdmitOptions, type Receipt } from "../log/admit.ts";
import type { SignedRecord } from "../log/record.ts";
import type { Ledger } from "./ledger.ts";
import { foldRecords } from "./records.ts";

interface Offer {
  readonly records: readonly SignedRecord[];
  readonly options?: AdmitOptions;
}

/** Takes in others' records. Offers that arrive while a commit is under way share the next one. */
export class Intake {
  readonly #ledger: Ledger;
  #gathering?: { readonly offers: Offer[]; readonly receipts: Promise<Map<Offer, Receipt>> };

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  async receive(offer: Offer): Promise<Receipt> {
    const { offers, receipts } = (this.#gathering ??= this.#gather());
    offers.push(offer);
    return (await receipts).get(offer) as Receipt;
  }

  #gather() {
    const offers: Offer[] = [];
    const close = () => {
      if (this.#gathering?.offers === offers) this.#gathering = undefined;
    };
    const receipts = this.#ledger.commit(async (commit) => {
      close();
      const receipts = new Map<Offer, Receipt>();
      for (const offer of offers) {
        const { reader, blobs, log } = commit;
        const { chains, receipt } = await admit({ ...offer.options, reader, blobs, log }, offer.records);
        commit.log = chains.write(reader);
        for (const record of receipt.stored) commit.records.push(record);
        receipts.set(offer, receipt);
      }
      await foldRecords(commit, commit.records);
      return receipts;
    });
    return { offers, receipts: receipts.finally(close) };
  }
}
