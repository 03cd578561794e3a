import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AdminClient } from '#client';
import { download } from '../../shell/dom';
import { formatNumber } from '../../shell/format';
import type { Query } from '../addresses';
import { api } from '../session';
import { Form } from './forms';
import { Controls, Note, type Parent } from './layout';

/** Text is handed to the browser in blobs of this length, which it may keep on disk. */
const BLOB_LENGTH = 1024 * 1024;

interface DownloadProps {
  label: string;
  /** By default the server's name for it. */
  file?: string;
  start(client: AdminClient, values: Query): AsyncIterable<string>;
}

/** A plain link would need the token in its address. A broken export saves no file. */
export function Download({ label, file, start, children }: Parent<DownloadProps>): VNode {
  const [status, setStatus] = useState('');
  async function save(values: Query): Promise<void> {
    const { admin } = api(({ headers }) => {
      named = /filename="(.+?)"/.exec(headers.get('content-disposition') ?? '')?.[1] ?? named;
    });
    const blobs: Blob[] = [];
    let [named, text, outcome] = [file ?? 'export', '', ''];
    try {
      setStatus('Downloading…');
      for await (const piece of start(admin, values)) {
        if ((text += piece).length < BLOB_LENGTH) continue;
        setStatus(`Downloading… ${blobs.push(new Blob([text]))} MB`);
        text = '';
      }
      const whole = new Blob([...blobs, text]);
      download(named, whole);
      outcome = `Downloaded ${named}, ${formatNumber(whole.size)} bytes.`;
    } finally {
      setStatus(outcome);
    }
  }
  return (
    <Form submit={save}>
      <Controls>
        {children}
        <button>{label}</button>
      </Controls>
      <Note>{status}</Note>
    </Form>
  );
}
