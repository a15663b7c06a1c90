/** Playwright has no handle on shared workers, so these go through the browser's own protocol. */
export async function sharedWorkersOf(page) {
  const { targetInfo } = await (await page.context().newCDPSession(page)).send('Target.getTargetInfo');
  const browser = await page.context().browser().newBrowserCDPSession();
  return {
    async list() {
      const { targetInfos } = await browser.send('Target.getTargets');
      return targetInfos
        .filter(
          (each) => each.type === 'shared_worker' && each.browserContextId === targetInfo.browserContextId,
        )
        .map(({ targetId }) => targetId);
    },
    /** It then takes no more requests. */
    async deafen(targetId) {
      const { sessionId } = await browser.send('Target.attachToTarget', { targetId });
      const params = { expression: 'MessagePort.prototype.postMessage = () => {}' };
      const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params });
      await Promise.all([
        new Promise((resolve) => browser.once('Target.receivedMessageFromTarget', resolve)),
        browser.send('Target.sendMessageToTarget', { sessionId, message }),
      ]);
    },
    end: (targetId) => browser.send('Target.closeTarget', { targetId }),
  };
}

/** As in a browser that has none. The compiler is then a worker of the page, where Playwright sees it. */
export const withoutSharedWorkers = (context) => context.addInitScript(() => delete globalThis.SharedWorker);
