import { expect, test } from '../support/app.js';
import { press, previewIn, region, typeCode } from '../support/page.js';
import { CORS, startServer } from '../support/server.js';

const FORM = `document.body.innerHTML = \`<style>p { color: oklch(0.5 0 0) }</style>
  <form><input aria-label="Item"><label><input type="checkbox"> Urgent</label></form><p>Empty</p>\`;
const [form, p] = [document.forms[0], document.querySelector('p')];
p.style.height = '10dvh';
new ResizeObserver(([{ contentRect }]) => console.log('high', contentRect.height > 0)).observe(p);
form.onsubmit = (event) => {
  event.preventDefault();
  p.textContent = form[0].value + (form[1].checked ? '!' : '.');
  form[0].value = '';
};`;

async function openPreview({ app, page }, code) {
  await app.openWith('kettle@2.0.0');
  await typeCode(page, code);
  await press(page, 'Preview');
  return previewIn(page);
}

test(
  'a preview can be typed in and clicked, follows edits, and outlasts an endless loop',
  { tag: '@slow' },
  async ({ app, page }) => {
    const preview = await openPreview({ app, page }, FORM);
    await expect(preview.getByText('Empty')).toHaveCSS('color', 'oklch(0.5 0 0)');
    await expect(region(page, 'Console')).toContainText('high true');
    await preview.getByText('Urgent').click();
    await preview.getByLabel('Item').pressSequentially('green tea');
    await page.keyboard.press('Enter');
    await expect(preview.getByText('green tea!')).toBeVisible();
    await expect(preview.getByLabel('Item')).toHaveValue('');

    await typeCode(
      page,
      "document.body.innerHTML = '<button>Hang</button>';\ndocument.body.onclick = () => { for (;;); };",
    );
    await preview.getByRole('button', { name: 'Hang' }).click();
    await expect(region(page, 'Preview')).toContainText('a loop that never ends');
    await typeCode(page, "document.body.innerHTML = '<i></i>'.repeat(30_000);");
    await expect(region(page, 'Preview')).toContainText('more than 20000 nodes');
    await typeCode(page, 'console.log(1);');
    await expect(region(page, 'Preview')).toContainText('nothing to show');
    await typeCode(page, "document.body.textContent = 'Back';");
    await expect(preview.getByText('Back')).toBeVisible();
  },
);

test('a preview runs no script of the page, reaches no server and goes nowhere', async ({
  app,
  page,
  context,
}) => {
  const outside = app.admit(await startServer((_request, response) => response.writeHead(200, CORS).end()));
  let connections = 0;
  outside.server.on('connection', () => connections++);
  const { url } = outside;
  const markup = `<meta http-equiv="refresh" content="0;url=${url}"><base href="${url}">
    <link rel="preconnect" href="${url}"><link rel="stylesheet" href="${url}">
    <style>@import "${url}/a.css"; @font-face { font-family: f; src: url(${url}) } p { font-family: f; background: url(${url}) }</style>
    <script>document.title = 'ran'</script><img src="${url}" srcset="${url} 2x" onerror="document.title = 'ran'">
    <iframe src="${url}"></iframe><object data="${url}"></object><video src="${url}" poster="${url}"></video>
    <svg><image href="${url}"/><use href="${url}#a"/><a href="${url}"><text y="20">Drawn</text></a></svg>
    <a hrxlink:ef="${url}" HREF="${url}" ping="${url}" target="_top">Away</a><form action="${url}"><button>Send</button></form>
    <p onclick="document.title = 'ran'">Text</p>`;
  const preview = await openPreview({ app, page }, `document.body.innerHTML = ${JSON.stringify(markup)};`);
  for (const name of ['Away', 'Send', 'Text']) await preview.getByText(name, { exact: true }).click();
  await preview.getByText('Away').click({ modifiers: ['ControlOrMeta'] });

  // The policies hold by themselves, for whatever might get past the lists of tags and attributes.
  const inside = await preview.locator('body').evaluate((body, address) => {
    body.insertAdjacentHTML('beforeend', `<img src="${address}"><b onclick="document.title = 'ran'"></b>`);
    body.querySelector('b').click();
    body.append(Object.assign(document.createElement('script'), { textContent: "document.title = 'ran'" }));
    return {
      origin,
      title: document.title,
      html: body.innerHTML.split('<b ')[0].replace(/<style>.*<\/style>|<img src[^>]*>$/g, ''),
    };
  }, url);
  expect(inside).toEqual({
    origin: 'null',
    title: '',
    html: expect.not.stringMatching(/\s(href|src|srcset|ping|action|poster|data)="http/),
  });
  expect([connections, context.pages().length, page.url()]).toEqual([0, 1, expect.stringContaining(app.url)]);

  // No program can do this. Chromium opens a connection as a navigation starts, and the policy then ends it.
  await preview.locator('body').evaluate((_body, address) => void (location.href = address), url);
  await expect(region(page, 'Preview')).toContainText('The preview was stopped');
  expect(outside.requests).toEqual([]);
});

test('an embed on an ordinary page has a preview', async ({ app, page }) => {
  const code =
    "document.body.textContent = 'Press';\ndocument.body.onclick = () => (document.body.textContent = 'Pressed');";
  const html = `<!doctype html><script src="${app.url}/embed.js"></script><touchstone-example><pre>${code}</pre></touchstone-example>`;
  const host = app.admit(
    await startServer((_request, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end(html),
    ),
  );
  await page.goto(host.url);
  const embed = page.locator('iframe').contentFrame();
  await press(embed, 'Preview');
  await previewIn(embed).getByText('Press').click();
  await expect(previewIn(embed).getByText('Pressed')).toBeVisible();
  await page.screenshot({ path: test.info().outputPath('embed.png') });
});
