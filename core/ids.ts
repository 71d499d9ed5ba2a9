declare const brand: unique symbol;
type Branded<Name extends string> = string & { readonly [brand]: Name };

/** 64 hex digits: the hash of a vault's first record. */
export type VaultId = Branded<"vault">;
/** 32 hex digits: the start of the hash of a writer's public key. Each replica is one writer. */
export type WriterId = Branded<"writer">;
/** `<counter>@<writer>`. */
export type RecordId = Branded<"record">;
/** An op's place in the order of the log, spelled so that keys sort as ops do. */
export type OpKey = Branded<"op">;
/** 2 to 128 hex digits; 32 when we choose it. */
export type PageId = Branded<"page">;
/** 32 hex digits: the start of the hash of a revision's parents and text. */
export type RevisionId = Branded<"revision">;
/** A page as somebody saw it: its tips, and a digest of its path and fields. A file's `_rev`. */
export type Version = Branded<"version">;
/** 64 hex digits: the hash of a blob's bytes as stored, labelled `blob`. */
export type BlobId = Branded<"blob">;

export const isPageId = (text: string): text is PageId => /^[0-9a-f]{2,128}$/.test(text);
export const isWriterId = (text: string): text is WriterId => /^[0-9a-f]{32}$/.test(text);
export const isVaultId = (text: string): text is VaultId => /^[0-9a-f]{64}$/.test(text);
export const isBlobId = (text: string): text is BlobId => /^[0-9a-f]{64}$/.test(text);
