import { chromium } from '@playwright/test';
import { launchOptions } from './scripts/chromium.js';
import fs from 'node:fs'; import http from 'node:http'; import sirv from 'sirv';
const s=http.createServer(sirv('dist/app')).listen(0,'127.0.0.1'); await new Promise(r=>s.on('listening',r));
const url='http://127.0.0.1:'+s.address().port;
const o=launchOptions(); o.args.push(...process.argv.slice(2));
const b=await chromium.launch(o); const cdp=await b.newBrowserCDPSession();
const seen=new Map();
const sample=async()=>{for(const p of (await cdp.send('SystemInfo.getProcessInfo')).processInfo){let t=p.type;try{if(fs.readFileSync(`/proc/${p.id}/cmdline`,'utf8').includes('top-chrome'))t='webui'}catch{};seen.set(p.id,[t,p.cpuTime])}};
for(let i=0;i<2;i++){const c=await b.newContext({serviceWorkers:'block',viewport:{width:1440,height:900}});await c.route(u=>u.origin!==url,r=>r.abort());const p=await c.newPage();await p.goto(url);await p.locator('.view-line').first().waitFor({timeout:90000});
await p.locator('.view-line').first().click(); await p.keyboard.type('// hello there');
await p.evaluate(async()=>{const w=await window.touchstone.createWorkspace({runtime:'sandbox'});for(const i of [1,2])await w.call('verify',{code:'import fs from "node:fs";console.log(fs.existsSync("a"),'+i+')'})});
await sample(); if(!i){const th={};for(const [pid,[t]] of seen){try{for(const k of fs.readdirSync(`/proc/${pid}/task`)){const m=fs.readFileSync(`/proc/${pid}/task/${k}/stat`,"utf8");const n=t+":"+/\((.*)\)/.exec(m)[1];const f=m.split(") ")[1].split(" ");th[n]=(th[n]??0)+(+f[11]+ +f[12])/100}}catch{}}console.log(Object.entries(th).filter(e=>e[1]>.15).map(e=>e[0]+" "+e[1].toFixed(1)).join(", "))};if(!i&&process.env.T)console.log((await cdp.send('Target.getTargets',{filter:[{}]})).targetInfos.map(t=>t.type+' '+t.url)); await c.close();}
const sum={};for(const [t,c] of seen.values())(sum[t]??=[]).push(+c.toFixed(1));console.log(process.argv.slice(2).join(' '),JSON.stringify(sum));await b.close();s.close();
