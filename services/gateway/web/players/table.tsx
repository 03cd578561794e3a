import type { VNode } from 'preact';

export function Table({ headings, children }: { headings: string[]; children?: VNode[] }): VNode {
  return (
    <table>
      <thead>
        <tr>
          {headings.map((heading) => (
            <th scope="col">{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
