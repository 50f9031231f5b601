import CryptoJS from 'crypto-js';
import { audit } from './audit.js';

export function summarise(ledger) {
  audit('report', ledger.entries.length);
  return CryptoJS.SHA256(JSON.stringify(ledger.entries)).toString();
}
